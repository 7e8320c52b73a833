#include "reportjson.h"

namespace cgscene {

void writeJson(JsonWriter& json, const Diagnostics& diagnostics) {
    json.beginArray();
    for (const Diagnostic& diagnostic : diagnostics) {
        json.beginObject()
            .field("severity", severityName(diagnostic.severity))
            .field("code", codeName(diagnostic.code));
        json.field("message", diagnostic.message)
            .field("line", diagnostic.line, 0)
            .field("nodes", diagnostic.nodes)
            .endObject();
    }
    json.endArray();
}

void writeJson(JsonWriter& json, const std::vector<Loss>& losses) {
    json.beginArray();
    for (const Loss& loss : losses)
        json.beginObject()
            .field("what", loss.what)
            .field("count", loss.count)
            .field("message", loss.message)
            .endObject();
    json.endArray();
}

void writeJson(JsonWriter& json, const Box& box) {
    if (box.empty())
        json.raw("null");
    else
        json.beginObject().field("min", box.min).field("max", box.max).endObject();
}

} // namespace cgscene
