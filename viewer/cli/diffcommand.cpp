#include "formats/comparable.h"
#include "input.h"

#include <algorithm>

namespace cgscene::cli {
namespace {

/// "0.002", "2mm" and "0.2 cm" are the same.
double metres(const Given& given) {
    constexpr std::array units{std::pair("mm", 0.001), std::pair("cm", 0.01), std::pair("m", 1.0), std::pair("", 1.0)};
    const auto [unit, scale] =
        *std::ranges::find_if(units, [&](const auto& u) { return given.text.ends_with(u.first); });
    const double value =
        Given{given.name, given.text.substr(0, given.text.size() - std::string_view(unit).size())}.number();
    if (value < 0)
        given.refuse(tr("a length of 0 or more"));
    return value * scale;
}

/// A report is about one file, so in JSON what is said of the second has to name it.
Imported openSecond(const std::string& file, const Arguments& arguments, Report& report) {
    Report own(arguments, file);
    Imported imported;
    const auto openIt = [&] { return (imported = open(file, arguments, own)).evaluation != nullptr; };
    if (!report.wantsJson()) {
        own.run(openIt);
        return imported;
    }
    try {
        openIt();
    } catch (const Failure& failure) {
        imported.diagnostics = failure.diagnostics;
    }
    for (Diagnostic& diagnostic : imported.diagnostics)
        diagnostic.message = tr("In {}: {}", file, diagnostic.message);
    report.add(imported.diagnostics);
    return imported;
}

void tell(Report& report, const std::vector<Difference>& differences) {
    JsonWriter& json = report.json().key("differences").beginArray();
    for (const Difference& difference : differences) {
        if (!report.wantsJson()) {
            report.say(fmt::format("{:<11} {}", kindName(difference.kind), difference.message));
            continue;
        }
        json.beginObject().field("kind", kindName(difference.kind)).field("node", difference.node);
        json.field("message", difference.message)
            .field("before", difference.before, -1)
            .field("after", difference.after, -1);
        json.field("distance", difference.distance, 0).endObject();
    }
    json.endArray();
    report.say(differences.empty() ? tr("No differences.")
                                   : counted(std::ssize(differences), tr("difference"), tr("differences")) + ".");
}

Status diff(const Arguments& arguments) {
    const Given* given = arguments.find("tolerance");
    const std::optional<double> tolerance = given ? std::optional(metres(*given)) : std::nullopt;
    Report report(arguments, arguments.files[0]);
    report.json().field("other", arguments.files[1]);
    return report.run([&] {
        const Imported before = open(arguments.files[0], arguments, report);
        const Imported after = openSecond(arguments.files[1], arguments, report);
        if (!after.evaluation)
            return false;
        CompareOptions options = comparing(before, after);
        options.tolerance = tolerance;
        options.nodes = !arguments.has("surface");
        const std::vector<Difference> differences = compare(*before.evaluation, *after.evaluation, options);
        tell(report, differences);
        return differences.empty();
    });
}

} // namespace

Command diffCommand() {
    const Options own{{"tolerance", "LENGTH", tr("Ignore distances up to this: metres, or such as 2mm.")},
                      {"surface", "", tr("Compare only the surface in the world, whatever the nodes.")}};
    return {"diff", "A B", tr("List what differs from A to B, across formats."),
            2,      2,     own + importOptions() + jsonOption(),
            diff};
}

} // namespace cgscene::cli
