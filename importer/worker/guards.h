#pragma once

#include <cstddef>

/// What keeps a worker from harming its machine.
namespace cgscene::worker {

/// Ends this process at once when the other end of the socket closes or the parent is gone, whatever it is doing.
void endWithParent(int socket);

/// Gives Assimp's recursion room, tunes the heap, and turns off core dumps.
void prepareLimits();

/// Lets the process allocate what input of this size can need, and never most of the machine's memory.
/// Returns the cap in bytes.
std::size_t capMemory(std::size_t inputBytes);

} // namespace cgscene::worker
