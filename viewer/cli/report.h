#pragma once

#include "command.h"
#include "formats/reportjson.h"

#include <functional>

namespace cgscene::cli {

Options jsonOption();

/// What a command says about one input: a line of JSON with --json, else text, with diagnostics on standard error.
class Report {
public:
    Report(const Arguments& arguments, std::string file);

    bool wantsJson() const { return m_wantsJson; }
    /// For the command's own fields.
    JsonWriter& json() { return m_json; }
    /// A line of the text form.
    void say(std::string_view line);
    /// Takes the diagnostics, and ends the work if there is an error among them.
    void add(const Diagnostics& diagnostics);

    /// Does the work, turns what it throws into diagnostics, and prints. The work returns whether all is well.
    Status run(const std::function<bool()>& work);

private:
    std::string m_file;
    bool m_wantsJson;
    JsonWriter m_json;
    Diagnostics m_diagnostics;
    std::string m_text;
};

} // namespace cgscene::cli
