#include "display.h"

#include <QFile>
#include <QLabel>
#include <QLocale>

namespace cgscene {

QString toQt(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

QString fromPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

std::filesystem::path toPath(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

QImage toQImage(const std::shared_ptr<const Pixels>& pixels) {
    if (!pixels || pixels->rgba.empty())
        return {};
    using Owner = std::shared_ptr<const Pixels>;
    const auto release = [](void* owner) { delete static_cast<Owner*>(owner); };
    const auto* bytes = reinterpret_cast<const uchar*>(pixels->rgba.data());
    return {bytes, pixels->width, pixels->height, QImage::Format_RGBA8888, release, new Owner(pixels)};
}

std::string standInName(const Scene& scene, int node) {
    const int mesh = scene.meshIndices[node];
    return mesh < 0 || scene.meshes[mesh]->name().empty() ? tr("Node {}", node)
                                                          : tr("Node {} ({})", node, scene.meshes[mesh]->name());
}

QString nodeTitle(const Scene& scene, int node) {
    return toQt(scene.names[node].empty() ? standInName(scene, node) : scene.names[node]);
}

QString numberText(double value) {
    constexpr double roundingNoise = 1e-9;
    QLocale locale;
    locale.setNumberOptions(QLocale::OmitGroupSeparator);
    if (std::abs(value) < roundingNoise)
        return locale.toString(0);
    if (std::abs(value) < 1e-4)
        return locale.toString(value, 'g', 3);
    return locale.toString(std::round(value * 1e5) / 1e5, 'f', QLocale::FloatingPointShortest);
}

QString partText(const glm::dvec3& vector, int axis) {
    return numberText(std::abs(vector[axis]) < std::min(1e-6 * glm::length(vector), 1e-5) ? 0 : vector[axis]);
}

QString sizeText(const Box& box) {
    if (box.empty())
        return QObject::tr("No geometry");
    const glm::dvec3 size = box.size();
    return QStringLiteral("%1 × %2 × %3")
        .arg(toQt(lengthText(size.x)), toQt(lengthText(size.y)), toQt(lengthText(size.z)));
}

QString currentExceptionText() {
    Diagnostics diagnostics;
    reportCurrentException(diagnostics, Code::Malformed);
    return toQt(diagnostics.front().message);
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

QString plainMenuText(QString text) {
    return text.replace(u'&', QStringLiteral("&&")).replace(u'\t', u' ');
}

} // namespace cgscene
