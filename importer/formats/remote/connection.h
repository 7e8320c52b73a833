#pragma once

#include "scene/array.h"

#include <cstdint>
#include <functional>
#include <stdexcept>

namespace cgscene {

/// What the importer and its worker say to each other. The worker ends each import with `Scene` or `Refusal`.
enum class MessageKind : std::uint64_t {
    // To the worker
    FileName,
    FileContent,
    Located, ///< A path, in answer to `Locate`; the other answer is `Refusal`.
    // From the worker
    Progress,    ///< A double from 0 to 1.
    Locate,      ///< A reference to another file.
    Diagnostics, ///< Warnings and notes.
    LooseMaps,
    Scene,   ///< A GLB.
    Refusal, ///< Diagnostics with an error among them.
};

struct Message {
    MessageKind kind;
    Bytes content; ///< Padded like `readFile`.
};

/// The other side is gone, or what it sent makes no sense.
struct ConnectionLost : std::runtime_error {
    ConnectionLost() : std::runtime_error("connection lost") {}
};

/// Messages over a socket that it does not own.
class Connection {
public:
    /// `whileWaiting` is called several times a second during a transfer or a silence, and may throw to give up.
    explicit Connection(int socket, std::function<void()> whileWaiting = {})
        : m_socket(socket), m_whileWaiting(std::move(whileWaiting)) {}

    void send(MessageKind kind, std::string_view content) const;
    Message receive() const;
    /// Starts a message whose content follows through `write`.
    void announce(MessageKind kind, std::size_t size) const;
    void write(std::string_view bytes) const;

private:
    void read(std::span<char> bytes) const;
    std::size_t afterTransfer(std::ptrdiff_t moved, short event) const;

    int m_socket;
    std::function<void()> m_whileWaiting;
};

} // namespace cgscene
