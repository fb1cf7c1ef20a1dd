#pragma once

#include <stdexcept>

namespace cubegroup {

/// The base of everything that cubegroup throws. `what()` names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An argument, option or environment variable that cannot be used.
class UsageError : public Error {
public:
    using Error::Error;
};

/// The host has too little of something: memory, address space or processes.
class ResourceError : public Error {
public:
    using Error::Error;
};

}  // namespace cubegroup
