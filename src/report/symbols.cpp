#include "report/symbols.h"

#include <backtrace.h>
#include <fmt/core.h>
#include <gnu/lib-names.h>
#include <link.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "base/literals.h"
#include "base/names.h"
#include "report/corrupted_state.h"

namespace cubegroup::detail {
namespace {

void IgnoreError(void* /*data*/, const char* /*message*/, int /*code*/) {}

/// libbacktrace reads the list of libraries once and cannot free a state, so one is kept until that list changes.
backtrace_state* CurrentState() {
    static backtrace_state* state = nullptr;
    static uint64_t generation = 0;
    if (state == nullptr || generation != LoadedCodeGeneration()) {
        generation = LoadedCodeGeneration();
        state = backtrace_create_state(nullptr, 0, IgnoreError, nullptr);
    }
    return state;
}

enum class Owner : uint8_t { User, System, Runtime };

struct Module {
    std::string path = "?";
    uintptr_t base = 0;
    Owner owner = Owner::System;
};

bool ModuleHolds(const dl_phdr_info& module, uintptr_t address) {
    const std::span segments(module.dlpi_phdr, module.dlpi_phnum);
    return std::any_of(segments.begin(), segments.end(), [&](const auto& segment) {
        return segment.p_type == PT_LOAD && address - (module.dlpi_addr + segment.p_vaddr) < segment.p_memsz;
    });
}

Module DescribeModule(const dl_phdr_info& module) {
    const std::string_view path = *module.dlpi_name != '\0' ? module.dlpi_name : program_invocation_name;
    const std::string name(path.substr(path.rfind('/') + 1));
    if (ModuleHolds(module, reinterpret_cast<uintptr_t>(&IgnoreError))) {
        return {name, module.dlpi_addr, Owner::Runtime};
    }
    const bool system = name == LIBC_SO || name == LIBM_SO || name == LIBGCC_S_SO || name.starts_with("libstdc++.") ||
                        name.starts_with("linux-vdso.") || name.starts_with("libasan.");
    return {name, module.dlpi_addr, system ? Owner::System : Owner::User};
}

/// Not by dladdr, which waits for as long as another thread's dlopen runs constructors.
Module ModuleAt(uintptr_t address) {
    struct Search {
        uintptr_t address;
        Module found;
    } search{address, {}};
    dl_iterate_phdr(
        [](dl_phdr_info* module, size_t, void* data) {
            auto& wanted = *static_cast<Search*>(data);
            if (!ModuleHolds(*module, wanted.address)) {
                return 0;
            }
            wanted.found = DescribeModule(*module);
            return 1;
        },
        &search);
    return search.found;
}

/// Debug information has whole paths, where the other reports have what the command line said.
std::string AsTheCompilerSawIt(const std::string& file) {
    std::error_code unknown;
    const std::string folder = std::filesystem::current_path(unknown).string() + "/";
    return folder.size() > 2 && file.starts_with(folder) ? file.substr(folder.size()) : file;
}

/// The frames at one address: more than one where calls were inlined.
std::vector<Frame> FramesAt(backtrace_state* state, uintptr_t address, const Module& module) {
    std::vector<Frame> frames;
    backtrace_pcinfo(
        state, address,
        [](void* data, uintptr_t, const char* file, int line, const char* function) {
            static_cast<std::vector<Frame>*>(data)->push_back(
                {function != nullptr ? Demangle(function) : "",
                 {AsTheCompilerSawIt(file != nullptr ? file : ""), line}});
            return 0;
        },
        IgnoreError, &frames);
    if (frames.empty()) {
        frames.emplace_back();
    }
    backtrace_syminfo(
        state, address,
        [](void* data, uintptr_t, const char* symbol, uintptr_t, uintptr_t) {
            if (symbol != nullptr) {
                static_cast<Frame*>(data)->function = Demangle(symbol);
            }
        },
        IgnoreError, &frames.back());
    if (frames.back().function.empty()) {
        frames.back().function = fmt::format("{}+{:#x}", module.path, address - module.base);
    }
    return frames;
}

bool IsLibraryHeader(std::string_view file) {
    const auto has = [file](std::string_view part) { return file.find(part) != std::string_view::npos; };
    return has("include/cubegroup/") || has("include/ascendc/") || has("/include/c++/") ||
           file.starts_with("/usr/include/") || file.starts_with("/usr/lib/");
}

bool CallsTheKernel(const Frame& frame) {
    const std::string& name = frame.function;
    return name.find("cubegroup::detail::InvokeKernel") != std::string::npos || name.starts_with("InvokeKernel") ||
           name.find("RunBlocks") != std::string::npos || name.starts_with("cubegroup::detail::RunCore");
}

bool CapturesTheStack(const Frame& frame, const Module& module) {
    return module.owner == Owner::Runtime && (frame.function.find("RawStack::Capture") != std::string::npos ||
                                              frame.function.find("CrashOn") != std::string::npos);
}

/// Adds the next frame outwards. Returns whether it is in the user's own code.
bool AppendFrame(ResolvedStack& resolved, Frame frame, const Module& module) {
    const bool isUsers = module.owner == Owner::User && !IsLibraryHeader(frame.location.file);
    if (isUsers && resolved.userLine.file.empty() && frame.location.line > 0) {
        resolved.userLine = frame.location;
    }
    if (module.owner == Owner::System) {
        frame.location = {};
    }
    resolved.frames.push_back(std::move(frame));
    return isUsers;
}

}  // namespace

ResolvedStack Resolve(const RawStack& shared) {
    const RawStack stack = CopyOnce(shared);
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    backtrace_state* state = CurrentState();
    ResolvedStack resolved;
    std::optional<size_t> kernelEnd;  // Past the outermost user frame that lies inside the launch.
    for (size_t level = 0; level < std::min<size_t>(stack.depth, stack.frames.size()); ++level) {
        const Module module = ModuleAt(stack.frames[level]);
        for (Frame& frame : FramesAt(state, stack.frames[level], module)) {
            if (CallsTheKernel(frame)) {
                resolved.frames.resize(kernelEnd.value_or(resolved.frames.size()));
                return resolved;
            }
            if (resolved.frames.empty() && CapturesTheStack(frame, module)) {
                continue;
            }
            if (AppendFrame(resolved, std::move(frame), module)) {
                kernelEnd = resolved.frames.size();
            }
        }
    }
    return resolved;
}

bool IsInRuntime(uintptr_t address) {
    using Range = std::pair<uintptr_t, size_t>;
    static const Range code = [] {
        Range found;
        dl_iterate_phdr(
            [](dl_phdr_info* info, size_t, void* result) {
                for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
                    const uintptr_t start = info->dlpi_addr + segment.p_vaddr;
                    if (segment.p_type == PT_LOAD &&
                        reinterpret_cast<uintptr_t>(&IgnoreError) - start < segment.p_memsz) {
                        *static_cast<Range*>(result) = {start, segment.p_memsz};
                    }
                }
                return 0;
            },
            &found);
        return found;
    }();
    return address - code.first < code.second;
}

uint64_t LoadedCodeGeneration() {
    uint64_t generation = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, size_t, void* result) {
            *static_cast<uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
            return 1;
        },
        &generation);
    return generation;
}

Location Locate(const CodeSite& site) {
    RawStack stack{};
    for (; stack.depth < site.returns.size() && site.returns[stack.depth] != 0; ++stack.depth) {
        stack.frames[stack.depth] = site.returns[stack.depth] - 1;
    }
    return stack.depth > 0 ? Resolve(stack).userLine : ToLocation(site.at);
}

Location ToLocation(SourceLine at) {
    const std::string_view file = LiteralAt(at.file);
    return file.empty() ? Location{} : Location{std::string(file), at.line};
}

}  // namespace cubegroup::detail
