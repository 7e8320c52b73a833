#pragma once

#include "formats/importer.h"
#include "report.h"

/// The options that say how a scene is opened, edited and posed, and the code that obeys them.
namespace cgscene::cli {

Options searchOption();
/// The search option too.
Options importOptions();
/// --unit-scale and --up.
Options spaceOptions();
/// The space options too.
Options editOptions();
Options poseOptions();
/// What an export may do to a scene that it could not write otherwise.
Options exportOptions();

std::vector<Path> searchPathsOf(const Arguments& arguments);
double unitScaleOf(const Arguments& arguments);
bool isZUp(const Arguments& arguments);

/// Imports a file and applies whichever of those options were given. A rejection ends the report's work.
Imported open(const std::string& file, const Arguments& arguments, Report& report);

} // namespace cgscene::cli
