#include "textfile.h"

#include "scene/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace cgscene {
namespace {

constexpr std::size_t pieceBytes = 1 << 20;
constexpr auto none = std::string_view::npos;

/// The last bytes of a file from DOS.
constexpr char endOfFileMark = '\x1a';

bool needsRewriting(std::string_view text, TextFile::Backslash backslash) {
    std::atomic<bool> found = false;
    parallelFor(text.size(), pieceBytes, [&](std::size_t begin, std::size_t end) {
        const std::string_view head = text.substr(0, end);
        for (std::size_t at = head.find('\r', begin); at != none; at = head.find('\r', at + 1)) {
            if (text.data()[at + 1] != '\n')
                found = true;
        }
        if (backslash == TextFile::Backslash::JoinsLines) {
            for (std::size_t at = head.find('\\', begin); at != none; at = head.find('\\', at + 1)) {
                if (static_cast<unsigned char>(text.data()[at + 1]) <= ' ')
                    found = true;
            }
        }
    });
    return found;
}

/// A comment does not go on, since it may well end with the path of a Windows folder.
void joinLines(std::span<char> text) {
    for (Scanner lines({text.data(), text.size()}); lines.findWord();) {
        for (std::string_view line = lines.rest(); line.ends_with('\\') && !lines.atEnd(); line = lines.rest()) {
            text[&line.back() - text.data()] = ' ';
            text[lines.place() - text.data()] = ' ';
        }
    }
}

Bytes rewritten(const Bytes& original, TextFile::Backslash backslash) {
    Buffer<char> text(original.size() + readPadding, '\0');
    for (std::size_t i = 0; i < original.size(); ++i)
        text[i] = original[i] == '\r' && original.data()[i + 1] != '\n' ? '\n' : original[i];
    if (backslash == TextFile::Backslash::JoinsLines)
        joinLines(std::span(text).first(original.size()));
    return Bytes(std::move(text)).slice(0, original.size());
}

} // namespace

TextFile::TextFile(Bytes decoded, Backslash backslash) : m_original(std::move(decoded)) {
    if (viewOf(m_original).ends_with(endOfFileMark))
        m_original = m_original.slice(0, m_original.size() - 1);
    m_text = needsRewriting(viewOf(m_original), backslash) ? rewritten(m_original, backslash) : m_original;
}

int TextFile::lineAt(const char* place) const {
    std::size_t line = 1;
    for (std::size_t i = 0; m_text.data() + i < place; ++i)
        line += m_original[i] == '\n' || m_text[i] == '\n';
    return int(std::min<std::size_t>(line, std::numeric_limits<int>::max()));
}

std::vector<std::string_view> TextFile::pieces(std::string_view marker) const {
    std::vector<std::string_view> result;
    for (std::string_view rest = text(); !rest.empty(); rest.remove_prefix(result.back().size())) {
        const std::size_t lineEnd = rest.find('\n', rest.find(marker, pieceBytes));
        result.push_back(lineEnd == none ? rest : rest.substr(0, lineEnd + 1));
    }
    return result;
}

void TextFile::failExpecting(Code code, const char* place, std::string_view what) const {
    Scanner scanner({place, m_text.end()});
    const std::string_view word = scanner.word();
    const int line = lineAt(place);
    scanner.skipBlanks();
    if (scanner.atEnd())
        fail(Code::Truncated, tr("The file ends where {} should be: it was cut short.", what), {}, line);
    if (word.empty() && *scanner.place() != '\n')
        fail(Code::Malformed,
             tr("Expected {} but found bytes that are not text: the file is damaged or of another format.", what), {},
             line);
    fail(code, tr("Expected {} but found {}.", what, word.empty() ? tr("the end of the line") : quotedWord(word)), {},
         line);
}

void TextFile::warnOfDecimalComma(const ReadContext& context, const char* place) const {
    if (place) {
        const std::string word = quotedWord(Scanner({place, m_text.end()}).word());
        context.warn(Code::NonstandardSyntax, tr("The comma in numbers such as {} was read as a decimal point.", word),
                     {}, lineAt(place));
    }
}

void TextFile::noteOpenEnd(const ReadContext& context) const {
    if (!text().empty() && static_cast<unsigned char>(text().back()) > ' ')
        context.note(Code::NonstandardSyntax,
                     tr("The last line has no line break. If the file was cut short, that line is incomplete."));
}

std::string quotedWord(std::string_view word) {
    constexpr std::size_t most = 60;
    return tr("\"{}{}\"", validUtf8(word.substr(0, most)), word.size() > most ? "…" : "");
}

void forEachPiece(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> done = 0, firstFailed = count;
    std::exception_ptr failure;
    std::mutex mutex;
    parallelFor(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t piece = begin; piece < end && piece < firstFailed; ++piece) {
            try {
                work(piece);
            } catch (...) {
                const std::scoped_lock lock(mutex);
                if (piece < firstFailed) {
                    firstFailed = piece;
                    failure = std::current_exception();
                }
            }
            // Often enough to show and to cancel, however small the pieces are.
            if (const std::size_t finished = ++done; finished % (count / 1024 + 1) == 0)
                progress.reach(double(finished) / double(count));
        }
    });
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace cgscene
