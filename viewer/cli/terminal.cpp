#include "terminal.h"

#include "formats/files.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>

namespace cgscene::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::atomic<bool> signalled = false;

void onSignal(int number) {
    signalled = true;
    std::signal(number, SIG_DFL);
}

void print(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fputc('\n', stream);
}

} // namespace

std::string printable(std::string_view given) {
    const std::string text = validUtf8(given);
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
        const bool twoByteControl = byte(i) == 0xC2 && byte(i + 1) < 0xA0;
        if (twoByteControl || byte(i) < ' ' || byte(i) == 0x7F)
            result += fmt::format("\\x{:02x}", byte(i += twoByteControl));
        else
            result += text[i];
    }
    return result;
}

void printLine(std::string_view text) {
    print(stdout, text);
}

void printError(std::string_view text) {
    std::fflush(stdout);
    print(stderr, text);
}

struct ProgressBar::State {
    std::string title;
    Clock::time_point due = Clock::now() + 300ms;
    bool shown = false;
    std::mutex mutex;

    void show(double share) {
        const std::lock_guard lock(mutex);
        if (Clock::now() < due)
            return;
        due = Clock::now() + 50ms;
        shown = true;
        fmt::print(stderr, "\r\x1b[K[{:<30}] {:3.0f}% {:.38}", std::string(std::size_t(share * 30), '#'), share * 100,
                   title);
    }
};

ProgressBar::ProgressBar(std::string title) : m_state(std::make_shared<State>()) {
    m_state->title = std::move(title);
}

ProgressBar::~ProgressBar() {
    if (m_state->shown)
        std::fputs("\r\x1b[K", stderr);
}

Progress ProgressBar::progress() {
    Progress result{{}, Interruptible::interrupted};
    if (isatty(STDERR_FILENO))
        result.advanced = std::bind_front(&State::show, m_state);
    return result;
}

Interruptible::Interruptible() {
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, onSignal);
}

Interruptible::~Interruptible() {
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, SIG_DFL);
}

bool Interruptible::interrupted() {
    return signalled;
}

} // namespace cgscene::cli
