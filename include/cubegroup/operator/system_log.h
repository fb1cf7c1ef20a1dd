// The calls beneath the toolkit's log macros, on which some projects build macros of their own.
#pragma once

#include <cstdint>

// The guards of the vendor's headers. Some projects declare these names themselves unless they see them.
#define LOG_TYPES_H_
#define DLOG_PUB_H_

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_NULL 4
#define DLOG_EVENT 16

// NOLINTBEGIN(readability-identifier-naming): the vendor's names

/// The module that operators log as, and the kinds of log. There is one log here, for all of them.
#ifndef OP
enum : uint8_t { OP = 63 };
#endif
enum : uint8_t { DLOG_TYPE_DEBUG = 0, DLOG_TYPE_RUN = 1 };

extern "C" {

/// 1 if lines of this level are printed.
int32_t CheckLogLevel(int32_t moduleId, int32_t level);
int32_t AlogCheckDebugLevel(uint32_t moduleId, int32_t level);

void DlogRecord(int32_t moduleId, int32_t level, const char* format, ...);
int32_t AlogRecord(uint32_t moduleId, uint32_t logType, int32_t level, const char* format, ...);
}

#define dlog_debug(moduleId, ...) ::DlogRecord(moduleId, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(moduleId, ...) ::DlogRecord(moduleId, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(moduleId, ...) ::DlogRecord(moduleId, DLOG_WARN, __VA_ARGS__)
#define dlog_error(moduleId, ...) ::DlogRecord(moduleId, DLOG_ERROR, __VA_ARGS__)

// NOLINTEND(readability-identifier-naming)

/// An error for the user, without the vendor's code for it.
#define REPORT_INNER_ERR_MSG(code, ...) ::DlogRecord(OP, DLOG_ERROR, __VA_ARGS__)
