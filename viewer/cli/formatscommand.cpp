#include "formats/formats.h"
#include "report.h"
#include "terminal.h"

namespace cgscene::cli {
namespace {

Status list(const Arguments& arguments) {
    JsonWriter json;
    json.beginObject().field("ok", true).key("formats").beginArray();
    for (const Format& format : formats()) {
        std::vector<std::string> keeps = featureNames(format.keeps);
        json.beginObject().field("name", format.name).field("extensions", format.extensions).field("read", true);
        json.field("write", format.write != nullptr).field("keeps", keeps).endObject();
        if (arguments.has("json"))
            continue;
        std::string extensions;
        for (const std::string& extension : format.extensions)
            extensions += " ." + extension;
        printLine(
            fmt::format("{:<22}{:<15}{}", format.name, format.write ? tr("read, write") : tr("read"), extensions));
        keeps.insert(keeps.begin(), tr("triangles"));
        if (format.write)
            printLine(tr("    keeps {}", listed(keeps, keeps.size())));
    }
    if (arguments.has("json"))
        printLine(json.endArray().endObject().text());
    return Success;
}

} // namespace

Command formatsCommand() {
    return {"formats", "", tr("List the formats, and what each keeps on export."), 0, 0, jsonOption(), list};
}

} // namespace cgscene::cli
