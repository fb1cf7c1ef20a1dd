// The process behind the Python package. It is no command for users.
//
//   cubegroup-worker serve PARENT                    answers the requests that come on descriptor 3
//   cubegroup-worker step PARENT FOLDER COMMAND...   runs one step of a build
//
// Neither outlives the process PARENT.
#include "common/exit_status.h"
#include "worker/build_step.h"
#include "worker/server.h"

namespace cubegroup::worker {
namespace {

int Run(const std::vector<std::string>& arguments) {
    if (arguments.size() == 2 && arguments[0] == "serve") {
        return Serve(std::stoi(arguments[1]));
    }
    if (arguments.size() > 3 && arguments[0] == "step") {
        return RunBuildStep(std::stoi(arguments[1]), arguments[2], {arguments.begin() + 3, arguments.end()});
    }
    throw UsageError("only the Python package starts this program");
}

}  // namespace
}  // namespace cubegroup::worker

int main(int argc, char** argv) {
    return cubegroup::apps::RunCommand("cubegroup-worker", argc, argv, cubegroup::worker::Run);
}
