#pragma once

#include "formats/readcontext.h"
#include "scanner.h"

namespace cgscene {

/// The text of a line-based format, with every line ended by "\n" or "\r\n". It turns places in the text into line
/// numbers only for a message, so that pieces can be parsed at once without counting lines.
class TextFile {
public:
    enum class Backslash { IsText, JoinsLines };

    /// `decoded` comes from `decodeText`.
    explicit TextFile(Bytes decoded, Backslash backslash = Backslash::IsText);

    std::string_view text() const { return viewOf(m_text); }
    int lineAt(const char* place) const;

    /// Pieces to parse on different cores. Each but the last ends with a line that holds `marker`.
    std::vector<std::string_view> pieces(std::string_view marker = {}) const;

    /// Throws "Expected WHAT but found ...", as `truncated` if the file ends there.
    [[noreturn]] void failExpecting(Code code, const char* place, std::string_view what) const;
    /// Takes `Scanner::decimalComma`, which may be null.
    void warnOfDecimalComma(const ReadContext& context, const char* place) const;
    /// For formats without an end mark, where a cut in the last number leaves a valid file.
    void noteOpenEnd(const ReadContext& context) const;

private:
    Bytes m_original;
    Bytes m_text; ///< As long as the original.
};

/// A word from a file, in quotes and fit for a message.
std::string quotedWord(std::string_view word);

/// The earlier of two places in a text, either of which may be null.
inline const char* earlier(const char* a, const char* b) {
    return !a || (b && b < a) ? b : a;
}

/// Calls `work(piece)` for each, on all cores. If several fail, the first piece's failure is thrown, on every run.
void forEachPiece(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& work);

} // namespace cgscene
