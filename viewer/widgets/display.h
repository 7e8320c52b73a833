#pragma once

#include "scene/diagnostic.h"
#include "scene/scene.h"

#include <QImage>
#include <QString>

#include <filesystem>

class QLabel;

/// The scene's values as Qt shows them.
namespace cgscene {

QString toQt(std::string_view text);
QString fromPath(const std::filesystem::path& path);
std::filesystem::path toPath(const QString& path);
/// Shares the pixels. Null for none.
QImage toQImage(const std::shared_ptr<const Pixels>& pixels);

/// What stands for a node without a name: "Node 4", or "Node 4 (Piston)" if its mesh has one.
std::string standInName(const Scene& scene, int node);
/// Its name, or else its stand-in.
QString nodeTitle(const Scene& scene, int node);
/// To five decimals, without trailing zeros; a tiny value gets an exponent.
QString numberText(double value);
/// One part of a vector, without the noise that single precision leaves beside larger parts.
QString partText(const glm::dvec3& vector, int axis);
/// "2 m × 80 cm × 1.2 m".
QString sizeText(const Box& box);
/// The message of the exception that is being handled.
QString currentExceptionText();

// Names come from strangers' files, and Qt would take some of them for markup.
QLabel* plainLabel(const QString& text = {});
QString plainToolTip(const QString& text);
QString plainMenuText(QString text);

} // namespace cgscene
