#include "device/report_printer.h"

#include <cstdio>
#include <exception>
#include <mutex>

#include "base/guest.h"
#include "ipc/line_output.h"
#include "report/sarif.h"

namespace cubegroup::detail {
namespace {

std::terminate_handler gOtherTerminate = nullptr;
bool gCallerShowsReports = false;

void ExitOnUncaughtFault() {
    try {
        if (const std::exception_ptr pending = std::current_exception()) {
            std::rethrow_exception(pending);
        }
    } catch (const KernelFault&) {
        FlushHostOutput();
        std::fflush(nullptr);
        std::_Exit(1);
    } catch (...) {
        gOtherTerminate();
    }
    gOtherTerminate();
}

}  // namespace

void LeaveReportsToCaller() {
    gCallerShowsReports = true;
}

ReportPrinter::ReportPrinter(const Settings& settings) : settings_(settings) {
    if (!settings_.sarifFile.empty()) {
        AddToSarif(settings_.sarifFile, {});
    }
}

void ReportPrinter::PrintWarnings(const std::vector<Report>& warnings) {
    std::vector<Report> fresh;
    for (const Report& report : warnings) {
        if (!printed_.emplace(report.rule, report.location.file, report.location.line).second) {
            continue;
        }
        fresh.push_back(report);
        if (settings_.printReports && !gCallerShowsReports) {
            PrintToStderr(ToString(report) + "\n");
        }
    }
    if (!fresh.empty() && !settings_.sarifFile.empty()) {
        AddToSarif(settings_.sarifFile, fresh);
    }
}

void ReportPrinter::PrintLaunchWarning(const std::string& message, SourceLine at) {
    if (settings_.printReports && printed_.emplace("", at.file != nullptr ? at.file : "", at.line).second) {
        PrintToStderr(fmt::format("{}: warning: {}\n", at.file != nullptr ? ToString(at) : "cubegroup", message));
    }
}

void ReportPrinter::PrintFault(const KernelFault& fault) const {
    if (settings_.printReports && !gCallerShowsReports) {
        PrintToStderr(fmt::format("{}\n", fault.what()));
        if (static std::once_flag once; !IsGuest()) {
            std::call_once(once, [] { gOtherTerminate = std::set_terminate(ExitOnUncaughtFault); });
        }
    }
    if (!settings_.sarifFile.empty()) {
        AddToSarif(settings_.sarifFile, {fault.GetReport()});
    }
}

}  // namespace cubegroup::detail
