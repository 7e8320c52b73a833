#pragma once

#include "formats/readcontext.h"

/// What the CGSCENE1 reader and writer share.
namespace cgscene::records {

constexpr int mostNodes = 256;
constexpr double largestValue = 1000;
constexpr double smallestScale = 1e-6;

/// The scene name that marks a mesh table as written by export.
constexpr std::string_view tableMark = "CGSCENE1 mesh table";

struct Record {
    int parent = -1;
    int mesh = -1;
    glm::dvec3 translation{0};
    double angle = 0;
    glm::dvec3 scale{1};
    int line = 0;

    Trs transform() const { return {translation, glm::angleAxis(angle, glm::dvec3(0, 0, 1)), scale}; }
};

/// The angles as they were typed: a rotation keeps neither their last digit nor their whole turns.
struct Source : SourceDocument {
    std::vector<Record> records;
};

/// Throws a Failure with every fault of the text.
std::vector<Record> parse(const ReadContext& context);

/// Mesh 0 of the built-in table.
MeshPtr square();

inline std::string tableName(const Path& file) {
    return file.stem().string() + ".meshes.glb";
}

} // namespace cgscene::records
