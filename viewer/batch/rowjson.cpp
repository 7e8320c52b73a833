#include "rowjson.h"

#include "formats/reportjson.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace cgscene {
namespace {

std::string textOf(const QJsonValue& value) {
    return value.toString().toStdString();
}

/// The value that has this name, else `otherwise`.
template <class Enum>
Enum named(const QJsonValue& value, std::string_view (*nameOf)(Enum), Enum otherwise) {
    constexpr int mostValues = 256;
    const std::string name = textOf(value);
    for (int candidate = 0; candidate < mostValues; ++candidate) {
        if (nameOf(Enum(candidate)) == name)
            return Enum(candidate);
    }
    return otherwise;
}

Diagnostic diagnosticOf(const QJsonValue& value) {
    Diagnostic diagnostic{named(value["code"], codeName, Code::Malformed), textOf(value["message"])};
    diagnostic.line = value["line"].toInt();
    diagnostic.severity = named(value["severity"], severityName, Severity::Error);
    for (const QJsonValue node : value["nodes"].toArray())
        diagnostic.nodes.push_back(node.toInt());
    return diagnostic;
}

glm::dvec3 pointOf(const QJsonValue& value) {
    return {value[0].toDouble(), value[1].toDouble(), value[2].toDouble()};
}

} // namespace

std::string rowJson(const BatchRow& row, std::optional<int> folderTotal) {
    JsonWriter json;
    json.beginObject().field("file", row.file).field("ok", row.ok);
    writeJson(json.key("diagnostics"), row.diagnostics);
    json.field("format", row.format).field("bytes", row.fileBytes).field("triangles", row.triangles);
    writeJson(json.field("node_count", row.nodes).key("bounds"), row.worldBox);
    writeJson(json.field("output", row.output, {}).key("losses"), row.losses);
    json.field("verified", row.verified).field("reused", row.reused);
    if (folderTotal)
        json.field("total", *folderTotal)
            .field("thumbnail", QByteArray::fromStdString(row.thumbnail).toBase64().toStdString());
    return json.endObject().take();
}

std::optional<ParsedRow> parseRow(std::string_view line) {
    const QJsonValue value =
        QJsonDocument::fromJson(QByteArray::fromRawData(line.data(), qsizetype(line.size()))).object();
    if (!value["file"].isString() || !value["ok"].isBool() || !value["node_count"].isDouble())
        return std::nullopt;
    BatchRow row{textOf(value["file"]),      textOf(value["output"]),        value["ok"].toBool(),
                 value["verified"].toBool(), value["reused"].toBool(),       textOf(value["format"]),
                 value["bytes"].toInteger(), value["triangles"].toInteger(), value["node_count"].toInt()};
    if (value["bounds"].isObject())
        row.worldBox = {pointOf(value["bounds"]["min"]), pointOf(value["bounds"]["max"])};
    for (const QJsonValue diagnostic : value["diagnostics"].toArray())
        row.diagnostics.push_back(diagnosticOf(diagnostic));
    for (const QJsonValue loss : value["losses"].toArray())
        row.losses.push_back({textOf(loss["what"]), loss["count"].toInteger(), textOf(loss["message"])});
    row.thumbnail = QByteArray::fromBase64(value["thumbnail"].toString().toLatin1()).toStdString();
    return ParsedRow{std::move(row), value["total"].toInt()};
}

} // namespace cgscene
