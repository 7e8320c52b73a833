#include "connection.h"

#include "formats/files.h"
#include "scene/capacity.h"

#include <cerrno>
#include <poll.h>
#include <sys/socket.h>

namespace cgscene {
namespace {

struct Header {
    MessageKind kind;
    std::uint64_t size;
};

constexpr int pollMilliseconds = 20;

} // namespace

void Connection::send(MessageKind kind, std::string_view content) const {
    announce(kind, content.size());
    write(content);
}

void Connection::announce(MessageKind kind, std::size_t size) const {
    const Header header{kind, size};
    write({reinterpret_cast<const char*>(&header), sizeof header});
}

Message Connection::receive() const {
    Header header{};
    read({reinterpret_cast<char*>(&header), sizeof header});
    if (header.kind > MessageKind::Refusal || header.size > std::uint64_t(capacity::unpackedBytes))
        throw ConnectionLost();
    Buffer<char> content(header.size + readPadding);
    read({content.data(), header.size});
    std::fill(content.end() - readPadding, content.end(), '\0');
    return {header.kind, Bytes(std::move(content)).slice(0, header.size)};
}

void Connection::write(std::string_view bytes) const {
    // MSG_NOSIGNAL: a dead worker must not raise SIGPIPE in the host.
    while (!bytes.empty())
        bytes.remove_prefix(
            afterTransfer(::send(m_socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), POLLOUT));
}

void Connection::read(std::span<char> bytes) const {
    while (!bytes.empty())
        bytes = bytes.subspan(afterTransfer(recv(m_socket, bytes.data(), bytes.size(), MSG_DONTWAIT), POLLIN));
}

std::size_t Connection::afterTransfer(std::ptrdiff_t moved, short event) const {
    if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR))
        throw ConnectionLost();
    if (m_whileWaiting)
        m_whileWaiting();
    if (moved > 0)
        return moved;
    pollfd watched{m_socket, event, 0};
    poll(&watched, 1, m_whileWaiting ? pollMilliseconds : -1);
    return 0;
}

} // namespace cgscene
