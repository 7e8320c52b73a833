#pragma once

#include "records.h"
#include "scene/diagnostic.h"

#include <glm/vec3.hpp>

#include <optional>

namespace cgscene::fbx {

/// A record's Properties70, over the defaults that the file defines for its kind.
class Properties {
public:
    Properties() = default;
    Properties(const Record& own, const Record& defaults) : m_own(&own), m_defaults(&defaults) {}

    /// A property's values start at this index, after its name, two type names and its flags.
    static constexpr int firstValue = 4;

    /// Null if there is none.
    const Record* find(std::string_view name) const;
    const Record* findOwn(std::string_view name) const;
    double number(std::string_view name, double otherwise) const;
    /// Throws `bad-number` unless the property has three or four numbers.
    glm::dvec3 vector(std::string_view name, const glm::dvec3& otherwise = glm::dvec3(0)) const;
    std::string_view text(std::string_view name) const;
    std::span<const Record> own() const;

private:
    const Record* m_own = nullptr;
    const Record* m_defaults = nullptr;
};

struct Object;

/// One end of a connection, seen from the other.
struct Connected {
    const Object* object;
    std::string_view property; ///< Of the destination; empty where the object itself is meant.
};

struct Object {
    const Record* record = nullptr;
    std::string name;
    std::string_view type;    ///< "Model", "Geometry", "Deformer"...
    std::string_view subtype; ///< "Mesh", "Cluster"...
    Properties properties;
    std::vector<Connected> sources; ///< What is connected to it, in the file's order.
    std::vector<Connected> destinations;
    int node = -1; ///< Of a Model: its place among the Models.

    /// Those that are connected to the object itself. An empty subtype is any.
    std::vector<const Object*> sourcesOf(std::string_view sourceType, std::string_view sourceSubtype = {}) const;
    /// Null if there is none.
    const Object* firstSource(std::string_view sourceType, std::string_view sourceSubtype = {}) const;
};

/// The objects of an FBX 7 file and their connections, with the hierarchy checked.
class Document {
public:
    /// Throws a Failure for a damaged file, a second parent, a cycle, or a connection to a missing object that costs
    /// a Model its parent, a child or its mesh. Other such connections are warnings.
    Document(const Bytes& file, Diagnostics& diagnostics);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    int version() const { return m_version; }
    /// The program or library that wrote the file.
    std::string_view creator() const;
    Properties settings() const;
    const std::vector<Object>& objects() const { return m_objects; }
    /// The nodes, in the file's order.
    const std::vector<const Object*>& models() const { return m_models; }
    const std::vector<int>& parents() const { return m_parents; }

private:
    void readObjects();
    void connect(Diagnostics& diagnostics);

    Bytes m_file;
    Records m_records;
    int m_version = 0;
    std::vector<Object> m_objects;
    std::vector<const Object*> m_models;
    std::vector<int> m_parents;
};

/// A text value as UTF-8, without the escapes of the ASCII form.
std::string textOf(const Value& value);

} // namespace cgscene::fbx
