#include "shapes.h"

#include "geometry.h"
#include "worker/common/geometry.h"
#include "worker/common/weights.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace cgscene::collada {
namespace {

void readJoints(Shape& shape, const Document& document, const std::string& meshName) {
    const Element joints = shape.skin.child("joints");
    const std::vector<std::string_view> names = namesOfSource(document.input(joints, "JOINT"));
    const Buffer<double> binds = numbersOfSource(document.input(joints, "INV_BIND_MATRIX"));
    if (binds.size() < 16 * names.size())
        worker::failDamagedMesh(meshName, tr("its skin has {} but {}", counted(names.size(), "joint", "joints"),
                                             counted(binds.size() / 16, "bind matrix", "bind matrices")));
    const glm::dmat4 bindShape = glm::transpose(textOr(shape.skin.child("bind_shape_matrix"), glm::dmat4(1)));
    for (std::size_t joint = 0; joint < names.size(); ++joint) {
        shape.jointNames.emplace_back(names[joint]);
        shape.inverseBinds.emplace_back(glm::transpose(glm::make_mat4(&binds[16 * joint])) * bindShape);
    }
}

/// Each point has a run of pairs: a joint, or -1 for the mesh's own place, and the number of a weight.
std::vector<worker::Weight> weightsOf(const Shape& shape, const Document& document, const std::string& meshName) {
    const Element table = shape.skin.child("vertex_weights");
    const auto offsetOf = [&](const char* semantic) -> std::size_t {
        return table.find_child_by_attribute("input", "semantic", semantic).attribute("offset").as_uint();
    };
    const std::size_t jointOffset = offsetOf("JOINT"), shareOffset = offsetOf("WEIGHT");
    const std::size_t stride = std::max(jointOffset, shareOffset) + 1;
    const Buffer<double> shares = numbersOfSource(document.input(table, "WEIGHT"));
    const auto counts = worker::numbersIn<std::int32_t>(table.child_value("vcount"), table);
    const auto pairs = worker::numbersIn<std::int32_t>(table.child_value("v"), table);
    std::vector<worker::Weight> weights;
    for (int point = 0; point < std::ssize(counts); ++point) {
        for (int i = 0; i < counts[point]; ++i) {
            const std::size_t at = weights.size() * stride;
            if (at + stride > pairs.size() || std::size_t(pairs[at + shareOffset]) >= shares.size() ||
                pairs[at + jointOffset] >= std::ssize(shape.jointNames))
                worker::failDamagedMesh(meshName, tr("its weights do not match its vertices and joints"));
            weights.push_back({point, pairs[at + jointOffset], float(shares[pairs[at + shareOffset]])});
        }
    }
    return weights;
}

/// The geometries of the morph targets; none for one that does not fit the mesh.
std::vector<std::optional<Geometry>> readMorph(Shape& shape, Primitive& points, const Document& document,
                                               worker::Job& job) {
    const Element inputs = shape.morph.child("targets");
    for (const double weight : numbersOfSource(document.input(inputs, "MORPH_WEIGHT")))
        shape.weights.push_back(weight);
    const bool isRelative = attributeOf(shape.morph, "method") == "RELATIVE";
    std::vector<std::optional<Geometry>> targets;
    for (const std::string_view id : namesOfSource(document.input(inputs, "MORPH_TARGET"))) {
        Geometry target(document, document.find("geometry", id));
        shape.targetNames.push_back(target.name());
        const bool fits = target.positions().size() == points.positions.size();
        if (!fits)
            job.warn(Code::IgnoredData, tr("The morph target \"{}\" has other vertices than \"{}\", and is left out.",
                                           id, document.shownName(shape.geometry)));
        Buffer<glm::vec3> moves(fits ? points.positions.size() : 0);
        for (std::size_t i = 0; i < moves.size(); ++i)
            moves[i] = target.positions()[i] - (isRelative ? glm::vec3(0) : points.positions[i]);
        points.targets.push_back({std::move(moves)});
        targets.push_back(fits && !isRelative ? std::optional(std::move(target)) : std::nullopt);
    }
    return targets;
}

/// A target has normals for the mesh's corners only if it lists the same faces.
worker::Field<glm::vec3> targetNormals(std::optional<Geometry>& target, std::size_t index, const Geometry::Part& base) {
    if (!target || index >= target->parts().size() || base.corners.normals.values.empty())
        return {};
    const Geometry::Part own = target->readPart(target->parts()[index]);
    bool same = own.cornerCount == base.cornerCount;
    for (std::size_t corner = 0; same && corner < base.cornerCount; ++corner)
        same = own.corners.points[corner] == base.corners.points[corner];
    return same ? own.corners.normals : worker::Field<glm::vec3>();
}

void addFaces(worker::Assembler& assembler, const Geometry::Part& part) {
    assembler.setCorners(part.corners);
    if (part.commonSize > 0) {
        assembler.addFaces(part.cornerCount / part.commonSize, part.commonSize);
        return;
    }
    assembler.expect(part.sizes.size(), part.cornerCount);
    std::size_t corner = 0;
    for (const std::int32_t size : part.sizes) {
        assembler.addFace(corner, size);
        corner += size;
    }
}

void decode(Shape& shape, const Document& document, worker::Job& job) {
    Geometry geometry(document, shape.geometry);
    if (!shape.geometry.child("mesh"))
        job.warn(Code::IgnoredData,
                 tr("The geometry \"{}\" is left out. Convert it to polygons before exporting.", geometry.name()));
    Primitive points{.positions = geometry.positions()};
    if (shape.skin) {
        readJoints(shape, document, geometry.name());
        points.influences = worker::influencesOf(points.positions.size(), shape.jointNames.size(),
                                                 weightsOf(shape, document, geometry.name()));
    }
    std::vector<std::optional<Geometry>> targets = readMorph(shape, points, document, job);
    shape.uvSets = geometry.uvSets();
    worker::Assembler assembler(geometry.name(), std::move(points));
    for (const Element element : geometry.parts()) {
        const int index = shape.symbols.size();
        shape.symbols.emplace_back(attributeOf(element, "material"));
        Geometry::Part part = geometry.readPart(element);
        for (std::optional<Geometry>& target : targets)
            part.corners.targetNormals.push_back(targetNormals(target, index, part));
        addFaces(assembler, part);
        assembler.finish(index, shape.primitives);
    }
}

} // namespace

Shape shapeOf(const Document& document, Element instance) {
    Shape shape;
    std::string_view url = attributeOf(instance, "url");
    // At most a skin over a morph. Some programs instantiate a controller as a geometry, or the reverse.
    for (int step = 0; step < 2; ++step) {
        const bool isGeometry = (step > 0 || nameOf(instance) == "instance_geometry") && document.find("geometry", url);
        const Element controller = isGeometry ? Element() : document.find("controller", url);
        if (controller.child("skin") && !shape.skin)
            url = attributeOf(shape.skin = controller.child("skin"), "source");
        else if (controller.child("morph") && !shape.morph)
            url = attributeOf(shape.morph = controller.child("morph"), "source");
    }
    shape.geometry = document.find("geometry", url);
    shape.morph = shape.morph ? shape.morph : document.impliedMorph(shape.geometry);
    return shape;
}

void decodeShapes(std::vector<Shape>& shapes, const Document& document, worker::Job& job) {
    try {
        worker::forEachShape(job, shapes.size(), [&](std::size_t shape) { decode(shapes[shape], document, job); });
    } catch (Failure& failure) {
        if (Code& code = failure.diagnostics.front().code; code == Code::BadNumber)
            code = Code::BadMesh;
        throw;
    }
}

} // namespace cgscene::collada
