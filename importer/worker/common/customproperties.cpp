#include "customproperties.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace cgscene::worker {
namespace {

struct ToJsonValue {
    QJsonValue operator()(bool value) const { return value; }
    QJsonValue operator()(std::int64_t value) const { return qint64(value); }
    QJsonValue operator()(double value) const { return value; }
    QJsonValue operator()(const std::string& value) const { return QString::fromStdString(value); }
    QJsonValue operator()(const std::vector<double>& values) const {
        QJsonArray array;
        std::copy(values.begin(), values.end(), std::back_inserter(array));
        return array;
    }
};

} // namespace

void addPropertyLines(CustomProperties& properties, std::string_view lines) {
    for (const QByteArray& line : QByteArray(lines.data(), lines.size()).replace('\r', '\n').split('\n')) {
        const qsizetype equals = line.contains('=') ? line.indexOf('=') : line.size();
        if (const QByteArray name = line.left(equals).trimmed(); !name.isEmpty())
            properties[name.toStdString()] = line.mid(equals + 1).trimmed().toStdString();
    }
}

std::string toJson(const CustomProperties& properties) {
    if (properties.empty())
        return {};
    QJsonObject object;
    for (const auto& [name, value] : properties)
        object.insert(QString::fromStdString(name), std::visit(ToJsonValue(), value));
    return QJsonDocument(object).toJson(QJsonDocument::Compact).toStdString();
}

} // namespace cgscene::worker
