#include "process.h"

#include "paths.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

namespace cgscene::test {

QJsonObject Outcome::json() const {
    return QJsonDocument::fromJson(out).object();
}

QStringList Outcome::errors() const {
    QStringList codes;
    for (const QJsonValue diagnostic : json()["diagnostics"].toArray()) {
        if (diagnostic["severity"] == "error")
            codes << diagnostic["code"].toString();
    }
    return codes;
}

Outcome runCommand(const QStringList& arguments, const QString& limits) {
    const QString program = text(builtProgram("cgscene"));
    QProcess process;
    if (limits.isEmpty())
        process.start(program, arguments);
    else
        process.start("sh", QStringList{"-c", "ulimit " + limits + R"( && exec "$0" "$@")", program} + arguments);
    const bool ended = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

QStringList entriesOf(const Path& folder) {
    return QDir(text(folder))
        .entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot, QDir::Name);
}

std::string contentOf(const Path& file) {
    return std::string(viewOf(readFile(file)));
}

} // namespace cgscene::test
