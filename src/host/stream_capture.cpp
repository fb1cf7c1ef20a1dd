#include "host/stream_capture.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

#include "base/names.h"
#include "cubegroup/host/acl_graph.h"
#include "host/acl_call.h"
#include "report/json_text.h"

namespace cubegroup::detail {
namespace {

struct CapturedTask {
    std::string name;
    aclrtStream stream;
    Resubmit resubmit;
};

/// For each stream, how many of its tasks come before some point.
using TaskCounts = std::map<aclrtStream, size_t>;

/// A graph while it is being captured.
struct OpenCapture {
    aclmdlRI graph;
    aclrtStream origin;
    std::vector<CapturedTask> tasks;
    std::map<aclrtStream, TaskCounts> streams;  ///< What each stream's next task would follow.
    std::map<aclrtEvent, TaskCounts> events;

    bool OriginFollowsEveryTask() {
        TaskCounts& followed = streams.at(origin);
        return std::all_of(streams.begin(), streams.end(),
                           [&](auto& entry) { return followed[entry.first] == entry.second[entry.first]; });
    }
};

/// Each use holds the mutex.
struct TaskGraphs {
    static TaskGraphs& Get() {
        static auto* const graphs = new TaskGraphs;
        return *graphs;
    }

    /// Null if the stream is not captured.
    OpenCapture* CaptureOf(aclrtStream stream) {
        const auto found = std::find_if(open.begin(), open.end(), [stream](const OpenCapture& capture) {
            return capture.streams.contains(stream);
        });
        return found != open.end() ? &*found : nullptr;
    }

    const std::vector<CapturedTask>& TasksOf(aclmdlRI graph) const {
        const auto found = finished.find(graph);
        if (found == finished.end()) {
            throw UsageError("the graph was destroyed, or is not from aclmdlRICaptureEnd");
        }
        return found->second;
    }

    std::mutex mutex;
    std::vector<OpenCapture> open;
    std::map<aclmdlRI, std::vector<CapturedTask>> finished;
};

std::vector<CapturedTask> CopyOfTasks(aclmdlRI graph) {
    TaskGraphs& graphs = TaskGraphs::Get();
    const std::lock_guard lock(graphs.mutex);
    return graphs.TasksOf(graph);
}

}  // namespace

bool IsCaptured(aclrtStream stream) {
    TaskGraphs& graphs = TaskGraphs::Get();
    const std::lock_guard lock(graphs.mutex);
    return graphs.CaptureOf(stream) != nullptr;
}

void CaptureTask(aclrtStream stream, std::string name, Resubmit resubmit) {
    TaskGraphs& graphs = TaskGraphs::Get();
    const std::lock_guard lock(graphs.mutex);
    OpenCapture* capture = graphs.CaptureOf(stream);
    if (capture == nullptr) {
        throw UsageError("another thread has ended the stream's capture");
    }
    capture->tasks.push_back({std::move(name), stream, std::move(resubmit)});
    ++capture->streams[stream][stream];
}

void CaptureEventRecord(aclrtStream stream, aclrtEvent event) {
    TaskGraphs& graphs = TaskGraphs::Get();
    const std::lock_guard lock(graphs.mutex);
    if (OpenCapture* capture = graphs.CaptureOf(stream)) {
        capture->events[event] = capture->streams[stream];
    }
}

void CaptureEventWait(aclrtStream stream, aclrtEvent event) {
    TaskGraphs& graphs = TaskGraphs::Get();
    const std::lock_guard lock(graphs.mutex);
    for (OpenCapture& capture : graphs.open) {
        if (!capture.events.contains(event)) {
            continue;
        }
        const OpenCapture* own = graphs.CaptureOf(stream);
        if (stream == nullptr || (own != nullptr && own != &capture)) {
            throw UsageError("the event is of a capture that this stream cannot join");
        }
        TaskCounts& followed = capture.streams[stream];
        for (const auto& [other, count] : capture.events[event]) {
            followed[other] = std::max(followed[other], count);
        }
    }
}

}  // namespace cubegroup::detail

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode /*mode*/) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRICaptureBegin", [&] {
        RequireStream(stream);
        TaskGraphs& graphs = TaskGraphs::Get();
        const std::lock_guard lock(graphs.mutex);
        if (stream == nullptr || graphs.CaptureOf(stream) != nullptr) {
            throw cubegroup::UsageError("the stream is the default one, or is captured already");
        }
        graphs.open.push_back({NewHandle(), stream, {}, {{stream, {}}}, {}});
    });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRICaptureGetInfo", [&] {
        RequireStream(stream);
        TaskGraphs& graphs = TaskGraphs::Get();
        const std::lock_guard lock(graphs.mutex);
        const OpenCapture* capture = graphs.CaptureOf(stream);
        if (status != nullptr) {
            *status = capture != nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
        }
        if (modelRI != nullptr) {
            *modelRI = capture != nullptr ? capture->graph : nullptr;
        }
    });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRICaptureEnd", [&] {
        ResultAt(modelRI) = nullptr;
        TaskGraphs& graphs = TaskGraphs::Get();
        const std::lock_guard lock(graphs.mutex);
        const auto found = std::find_if(graphs.open.begin(), graphs.open.end(),
                                        [stream](const OpenCapture& capture) { return capture.origin == stream; });
        if (found == graphs.open.end()) {
            throw cubegroup::UsageError("the stream has not begun a capture");
        }
        OpenCapture capture = std::move(*found);
        graphs.open.erase(found);
        if (!capture.OriginFollowsEveryTask()) {
            throw cubegroup::UsageError("the stream has not waited for the work of a stream that joined its capture");
        }
        graphs.finished.emplace(capture.graph, std::move(capture.tasks));
        *modelRI = capture.graph;
    });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRIExecuteAsync", [&] {
        RequireStream(stream);
        for (const CapturedTask& task : CopyOfTasks(modelRI)) {
            if (const aclError error = task.resubmit(stream); error != ACL_SUCCESS) {
                return error;
            }
        }
        return ACL_SUCCESS;
    });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRIDestroy", [&] {
        TaskGraphs& graphs = TaskGraphs::Get();
        const std::lock_guard lock(graphs.mutex);
        graphs.TasksOf(modelRI);
        graphs.finished.erase(modelRI);
    });
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t /*flags*/) {
    using namespace cubegroup::detail;
    return AclCall("aclmdlRIDebugJsonPrint", [&] {
        if (path == nullptr) {
            throw cubegroup::UsageError("the path is null");
        }
        std::vector<std::string> entries;
        for (const CapturedTask& task : CopyOfTasks(modelRI)) {
            entries.push_back(fmt::format(R"(  {{"name": {}, "stream": "{}"}})", AsJsonString(task.name), task.stream));
        }
        if (!(std::ofstream(path) << fmt::format("[\n{}\n]\n", fmt::join(entries, ",\n")) << std::flush)) {
            throw cubegroup::UsageError(fmt::format("cannot write {}: {}", path, ErrnoText(errno)));
        }
    });
}
