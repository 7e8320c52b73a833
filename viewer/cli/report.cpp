#include "report.h"

#include "terminal.h"

namespace cgscene::cli {

Options jsonOption() {
    return {{"json", "", tr("Print one line of JSON for each input.")}};
}

Report::Report(const Arguments& arguments, std::string file)
    : m_file(std::move(file)), m_wantsJson(arguments.has("json")) {}

void Report::say(std::string_view line) {
    if (!m_wantsJson)
        m_text += printable(line) + '\n';
}

void Report::add(const Diagnostics& diagnostics) {
    failOnErrors(diagnostics);
    m_diagnostics.insert(m_diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

Status Report::run(const std::function<bool()>& work) {
    bool ok = false;
    try {
        ok = work();
    } catch (const UsageError&) {
        throw;
    } catch (...) {
        reportCurrentException(m_diagnostics, Code::Malformed);
    }
    if (m_wantsJson) {
        JsonWriter head;
        writeJson(head.beginObject().field("file", m_file).field("ok", ok).key("diagnostics"), m_diagnostics);
        m_text = head.take() + (m_json.text().empty() ? "" : ",") + m_json.text() + "}\n";
    } else {
        for (const Diagnostic& diagnostic : m_diagnostics) {
            const std::string place = diagnostic.line > 0 ? fmt::format("{}:{}", m_file, diagnostic.line) : m_file;
            printError(printable(fmt::format("{}: {}: {} [{}]", place, severityName(diagnostic.severity),
                                             diagnostic.message, codeName(diagnostic.code))));
        }
    }
    const bool printed =
        std::fwrite(m_text.data(), 1, m_text.size(), stdout) == m_text.size() && std::fflush(stdout) == 0;
    return ok && printed ? Success : Rejected;
}

} // namespace cgscene::cli
