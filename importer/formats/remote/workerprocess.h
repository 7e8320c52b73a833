#pragma once

#include "formats/files.h"

namespace cgscene {

/// A running `cgscene-worker`, whose standard input is the other end of `socket()`. It ends with this object.
class WorkerProcess {
public:
    /// Throws std::system_error if it cannot be started.
    explicit WorkerProcess(const Path& program);
    ~WorkerProcess();
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;

    int socket() const { return m_socket; }
    /// Has it end, without waiting for that.
    void stop() const;
    /// Ends it if it still runs, and says in a few words how it ended.
    std::string end();

private:
    int m_socket = -1;
    int m_id = 0;
};

} // namespace cgscene
