#include "workerprocess.h"

#include "scene/text.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

// Not QProcess: it installs signal handlers in the host, and belongs to the thread that made it.
namespace cgscene {
namespace {

/// The host's, and huge pages for the heap unless the host says otherwise: on a large XML file, page faults cost more
/// than the parsing.
std::vector<char*> workerEnvironment() {
    static std::array hugeHeap = std::to_array("GLIBC_TUNABLES=glibc.malloc.hugetlb=1");
    std::vector<char*> variables;
    for (char** variable = environ; variable && *variable; ++variable)
        variables.push_back(*variable);
    if (!std::getenv("GLIBC_TUNABLES"))
        variables.push_back(hugeHeap.data());
    variables.push_back(nullptr);
    return variables;
}

/// Returns 0 or an error number.
int spawn(const Path& program, int socket, pid_t& id) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    // In a process group of its own, so that Ctrl+C reaches the host alone and does not look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    std::string name = program.string();
    const std::array<char*, 2> arguments{name.data(), nullptr};
    const int error =
        posix_spawn(&id, program.c_str(), &files, &attributes, arguments.data(), workerEnvironment().data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

} // namespace

WorkerProcess::WorkerProcess(const Path& program) {
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    const int error = spawn(program, sockets[1], m_id);
    close(sockets[1]);
    if (error != 0) {
        close(sockets[0]);
        throw std::system_error(error, std::generic_category());
    }
    m_socket = sockets[0];
}

WorkerProcess::~WorkerProcess() {
    end();
    close(m_socket);
}

void WorkerProcess::stop() const {
    shutdown(m_socket, SHUT_RDWR);
}

std::string WorkerProcess::end() {
    const pid_t id = std::exchange(m_id, 0);
    int status = 0;
    // A host may reap all its children itself, and then the id is no longer ours to signal.
    pid_t reaped = id != 0 ? waitpid(id, &status, WNOHANG) : -1;
    if (reaped == 0) {
        kill(id, SIGKILL);
        do
            reaped = waitpid(id, &status, 0);
        while (reaped < 0 && errno == EINTR);
    }
    if (reaped < 0)
        return tr("ended");
    if (WIFEXITED(status))
        return tr("ended with status {}", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGKILL)
        return tr("was stopped");
    const char* signal = sigdescr_np(WTERMSIG(status));
    return tr("crashed ({})", signal ? signal : std::to_string(WTERMSIG(status)));
}

} // namespace cgscene
