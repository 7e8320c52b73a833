#pragma once

#include "formats/files.h"

#include <QJsonObject>
#include <QStringList>

namespace cgscene::test {

struct Outcome {
    int status = -1; ///< -1 after a crash or a hang.
    QByteArray out;
    QByteArray err;

    QJsonObject json() const;
    /// The codes of the errors in `json()`.
    QStringList errors() const;
};

/// Runs the `cgscene` command of this build. `limits` are arguments for the shell's ulimit, such as "-f 8".
Outcome runCommand(const QStringList& arguments, const QString& limits = {});

inline QString text(const Path& path) {
    return QString::fromStdString(path.string());
}

/// The names in a folder, hidden ones too, in order.
QStringList entriesOf(const Path& folder);
std::string contentOf(const Path& file);

} // namespace cgscene::test
