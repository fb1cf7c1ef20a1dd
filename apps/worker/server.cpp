#include "worker/server.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <optional>

#include "worker/session.h"

namespace cubegroup::worker {
namespace {

constexpr int kSocket = 3;

pid_t gParent = 0;
volatile sig_atomic_t gIsAnswering = 0;
volatile sig_atomic_t gEndsOnInterrupt = 0;

/// The signal comes whenever the *thread* that started the worker ends, which need not be the end of its process.
void EndIfOrphaned(int /*signal*/) {
    if (getppid() == gParent) {
        return;
    }
    if (gIsAnswering != 0) {
        _exit(1);
    }
    shutdown(kSocket, SHUT_RD);  // The worker then ends in the usual way, which finishes its trace.
}

void EndIfAskedTo(int signal) {
    if (gIsAnswering != 0 && gEndsOnInterrupt != 0) {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

void FollowParent(pid_t parent) {
    gParent = parent;
    // A terminal sends these to Python too, and Python decides what they mean.
    std::signal(SIGINT, EndIfAskedTo);
    std::signal(SIGHUP, SIG_IGN);
    std::signal(SIGQUIT, SIG_IGN);
    std::signal(SIGUSR2, EndIfOrphaned);
    prctl(PR_SET_PDEATHSIG, SIGUSR2);
    EndIfOrphaned(0);
}

/// Python sends a request only after the reply to the one before, so a read never brings a part of the next.
std::optional<std::string> ReceiveLine() {
    std::string line;
    std::array<char, 16384> chunk;
    while (!line.ends_with('\n')) {
        const ssize_t count = read(kSocket, chunk.data(), chunk.size());
        if (count <= 0) {
            return std::nullopt;
        }
        line.append(chunk.data(), static_cast<size_t>(count));
    }
    return line;
}

/// A descriptor that is not negative goes with the line.
void SendLine(std::string line, int descriptor) {
    iovec rest{line.data(), line.size()};
    msghdr message{};
    message.msg_iov = &rest;
    message.msg_iovlen = 1;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    if (descriptor >= 0) {
        message.msg_control = control.data();
        message.msg_controllen = control.size();
        auto* header = reinterpret_cast<cmsghdr*>(control.data());
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        header->cmsg_len = CMSG_LEN(sizeof(int));
        std::memcpy(CMSG_DATA(header), &descriptor, sizeof(int));
    }
    for (ssize_t sent = 0; rest.iov_len > 0 && (sent = sendmsg(kSocket, &message, MSG_NOSIGNAL)) > 0;) {
        rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - static_cast<size_t>(sent)};
        message.msg_controllen = 0;
    }
}

Json AnswerOrRefuse(const Json& request) {
    const auto refusal = [](const char* kind, const std::exception& error) {
        return Json{{"kind", kind}, {"error", error.what()}};
    };
    try {
        return Answer(request);
    } catch (const KernelFault& fault) {
        return {{"fault", ToJson(fault.GetReport())}};
    } catch (const UsageError& error) {
        return refusal("usage", error);
    } catch (const ResourceError& error) {
        return refusal("resource", error);
    } catch (const std::bad_alloc& error) {
        return refusal("resource", error);
    } catch (const std::exception& error) {
        return refusal("other", error);
    }
}

}  // namespace

int Serve(pid_t parent) {
    closefrom(kSocket + 1);
    fcntl(kSocket, F_SETFD, FD_CLOEXEC);
    fcntl(kSocket, F_SETFL, 0);  // Python makes its sockets non-blocking after socket.setdefaulttimeout.
    FollowParent(parent);
    while (const std::optional<std::string> line = ReceiveLine()) {
        const Json request = Json::parse(*line);
        gEndsOnInterrupt = request.at("ends_on_interrupt").get<bool>() ? 1 : 0;
        gIsAnswering = 1;
        EndIfOrphaned(0);
        const Json reply = AnswerOrRefuse(request);
        std::cout.flush();
        std::fflush(stdout);
        gIsAnswering = 0;
        SendLine(reply.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n", reply.value("descriptor", -1));
    }
    return 0;
}

}  // namespace cubegroup::worker
