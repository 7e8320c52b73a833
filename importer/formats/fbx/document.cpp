#include "document.h"

#include "formats/files.h"
#include "scene/hierarchy.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace cgscene::fbx {
namespace {

const Record* findProperty(const Record* table, std::string_view name) {
    if (!table)
        return nullptr;
    const auto found = std::ranges::find_if(table->children, [&](const Record& property) {
        return property.values.size() > Properties::firstValue && property.values[0].bytes == name;
    });
    return found == table->children.end() ? nullptr : &*found;
}

/// Throws unless the property holds that many numbers. With decimal commas it would seem to hold more.
void checkNumbers(const Record& property, std::size_t least, std::size_t most) {
    const auto values = property.values.subspan(Properties::firstValue);
    const auto isNumber = [](const Value& value) { return value.kind <= Value::Kind::Real; };
    // An animatable property may end with its least and greatest value.
    const bool hasLimits = least == 1 && values.size() == 3;
    if ((values.size() < least || values.size() > most || !std::ranges::all_of(values, isNumber)) && !hasLimits)
        fail(Code::BadNumber, tr("The FBX property \"{}\" should be {}. It may be damaged, or written with decimal "
                                 "commas.",
                                 property.values[0].bytes, counted(least, "number", "numbers")));
}

/// ASCII files spell it "Model::Hub", and binary ones "Hub\0\1Model".
std::string objectName(const Value& value) {
    Value name = value;
    if (const std::size_t end = name.bytes.find(std::string_view("\0\1", 2)); end != std::string_view::npos)
        return validUtf8(name.bytes.substr(0, end));
    if (const std::size_t start = name.bytes.find("::"); start != std::string_view::npos)
        name.bytes.remove_prefix(start + 2);
    return textOf(name);
}

std::string describe(const Object& object) {
    return object.node >= 0 ? label("node", object.node, object.name) : tr("the {} \"{}\"", object.type, object.name);
}

/// A connection with one end that is not in the file.
struct Dangling {
    const Object* object;
    std::int64_t missingId;
    bool missingIsSource;
    bool toProperty;
};

Diagnostic judge(const Dangling& link, const std::vector<bool>& isPlaced,
                 const std::map<std::int64_t, const Object*>& orphansByParent) {
    const Object& object = *link.object;
    const std::string name = describe(object);
    if (object.node >= 0 && !link.toProperty) {
        if (!link.missingIsSource && !isPlaced[object.node])
            return {Code::MissingNode,
                    tr("The parent of {} is object {}, which is not in the file.", name, link.missingId),
                    {object.node}};
        if (link.missingIsSource && object.subtype == "Mesh" && !object.firstSource("Geometry"))
            return {Code::MissingMesh,
                    tr("The mesh of {} is object {}, which is not in the file.", name, link.missingId),
                    {object.node}};
        if (link.missingIsSource && orphansByParent.contains(link.missingId))
            return {Code::MissingNode,
                    tr("A child of {} is object {}, which is not in the file.", name, link.missingId),
                    {object.node}};
    }
    return {Code::DanglingReference,
            tr("Object {} is not in the file, so its connection with {} is ignored.", link.missingId, name),
            object.node >= 0 ? std::vector{object.node} : std::vector<int>(), 0, Severity::Warning};
}

void reportDangling(const std::vector<Dangling>& dangling, std::span<const Link> links, std::size_t nodeCount,
                    Diagnostics& diagnostics) {
    std::vector<bool> isPlaced(nodeCount);
    for (const Link& link : links)
        isPlaced[link.child] = true;
    // Nothing says what a missing object was, except that only a Model has a mesh or a Model connected to it.
    std::map<std::int64_t, const Object*> orphansByParent;
    for (const Dangling& link : dangling) {
        if (!link.missingIsSource && !link.toProperty && (link.object->node >= 0 || link.object->type == "Geometry"))
            orphansByParent[link.missingId] = link.object;
    }
    Diagnostics errors;
    for (const Dangling& link : dangling) {
        Diagnostic diagnostic = judge(link, isPlaced, orphansByParent);
        if (link.object->type == "Geometry" && link.object->destinations.empty() && !link.missingIsSource &&
            link.object->subtype == "Mesh")
            diagnostic = {Code::MissingNode, tr("The node of {} is object {}, which is not in the file.",
                                                describe(*link.object), link.missingId)};
        Diagnostics& list = diagnostic.severity == Severity::Error ? errors : diagnostics;
        report(list, std::move(diagnostic));
    }
    failOnErrors(std::move(errors));
}

} // namespace

const Record* Properties::findOwn(std::string_view name) const {
    return findProperty(m_own, name);
}

const Record* Properties::find(std::string_view name) const {
    const Record* own = findOwn(name);
    return own ? own : findProperty(m_defaults, name);
}

double Properties::number(std::string_view name, double otherwise) const {
    const Record* property = find(name);
    if (!property)
        return otherwise;
    checkNumbers(*property, 1, 1);
    return property->values[firstValue].real;
}

glm::dvec3 Properties::vector(std::string_view name, const glm::dvec3& otherwise) const {
    const Record* property = find(name);
    if (!property)
        return otherwise;
    checkNumbers(*property, 3, property->values[1].bytes == "ColorAndAlpha" ? 4 : 3);
    const Value* xyz = &property->values[firstValue];
    return {xyz[0].real, xyz[1].real, xyz[2].real};
}

std::string_view Properties::text(std::string_view name) const {
    const Record* property = find(name);
    return property ? property->values[firstValue].bytes : std::string_view();
}

std::span<const Record> Properties::own() const {
    return m_own ? m_own->children : std::span<const Record>();
}

std::vector<const Object*> Object::sourcesOf(std::string_view sourceType, std::string_view sourceSubtype) const {
    std::vector<const Object*> found;
    for (const auto& [source, property] : sources) {
        if (property.empty() && source->type == sourceType &&
            (sourceSubtype.empty() || source->subtype == sourceSubtype))
            found.push_back(source);
    }
    return found;
}

const Object* Object::firstSource(std::string_view sourceType, std::string_view sourceSubtype) const {
    const std::vector<const Object*> found = sourcesOf(sourceType, sourceSubtype);
    return found.empty() ? nullptr : found.front();
}

std::string textOf(const Value& value) {
    std::string text = validUtf8(value.bytes);
    for (const auto& [escape, letter] : {std::pair{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}}) {
        for (std::size_t at = text.find(escape); at != std::string::npos; at = text.find(escape, at))
            text.replace(at, std::string_view(escape).size(), letter);
    }
    return text;
}

Document::Document(const Bytes& file, Diagnostics& diagnostics)
    : m_file(isBinary(viewOf(file)) ? file : decodeText(file)) {
    const std::string_view bytes = viewOf(m_file);
    m_records = isBinary(bytes) ? readBinaryRecords(bytes) : readAsciiRecords(bytes);
    m_version = m_records.root.child("FBXHeaderExtension").child("FBXVersion").value().integer;
    if (m_version > 0 && m_version < 7000)
        fail(Code::UnsupportedFormat, tr("This is FBX {}.{}, from before 2011. Export it again as FBX 7.",
                                         m_version / 1000, m_version % 1000 / 100));
    for (const char* section : {"Objects", "Connections"}) {
        if (!m_records.root.child(section))
            fail(Code::Truncated, tr("The FBX file has no {} section. It may have been copied incompletely.", section));
    }
    readObjects();
    connect(diagnostics);
}

std::string_view Document::creator() const {
    return m_records.root.child("FBXHeaderExtension").child("Creator").value().bytes;
}

Properties Document::settings() const {
    const Record& table = m_records.root.child("GlobalSettings").child("Properties70");
    return {table, table};
}

void Document::readObjects() {
    std::map<std::string_view, const Record*> defaults;
    for (const Record& definition : m_records.root.child("Definitions").children)
        defaults[definition.value().bytes] = &definition.child("PropertyTemplate").child("Properties70");

    const std::span<const Record> records = m_records.root.child("Objects").children;
    m_objects.reserve(records.size());
    for (const Record& record : records) {
        const Record& own = record.child("Properties70");
        const auto inherited = defaults.find(record.name);
        Object& object = m_objects.emplace_back();
        object.record = &record;
        object.name = objectName(record.value(1));
        object.type = record.name;
        object.subtype = record.value(2).bytes;
        object.properties = {own, inherited == defaults.end() ? own : *inherited->second};
        if (object.type == "Model") {
            object.node = m_models.size();
            m_models.push_back(&object);
        }
    }
}

void Document::connect(Diagnostics& diagnostics) {
    std::unordered_map<std::int64_t, Object*> byId(m_objects.size());
    for (Object& object : m_objects) {
        const auto [entry, isNew] = byId.try_emplace(object.record->value().integer, &object);
        if (!isNew && (object.node >= 0 || entry->second->node >= 0))
            fail(Code::Malformed,
                 tr("The id {} is given to both {} and {}.", entry->first, describe(*entry->second), describe(object)));
    }
    const auto find = [&](std::int64_t id) {
        const auto entry = byId.find(id);
        return entry == byId.end() || id == 0 ? nullptr : entry->second;
    };

    std::vector<Link> links;
    std::vector<Dangling> dangling;
    for (const Record& connection : m_records.root.child("Connections").children) {
        const bool toProperty = connection.value().bytes == "OP";
        if (!toProperty && connection.value().bytes != "OO")
            continue;
        const std::int64_t sourceId = connection.value(1).integer, destinationId = connection.value(2).integer;
        Object *source = find(sourceId), *destination = find(destinationId);
        if (source && destination) {
            const std::string_view property = toProperty ? connection.value(3).bytes : std::string_view();
            destination->sources.push_back({source, property});
            source->destinations.push_back({destination, property});
        } else if (source ? destinationId != 0 : destination != nullptr) {
            dangling.push_back({source ? source : destination, source ? destinationId : sourceId, !source, toProperty});
        }
        if (!toProperty && source && source->node >= 0 &&
            (destinationId == 0 || (destination && destination->node >= 0)))
            links.push_back({destination ? destination->node : -1, source->node});
    }
    reportDangling(dangling, links, m_models.size(), diagnostics);
    m_parents =
        parentsFromLinks(m_models.size(), links, [&](int node) { return label("node", node, m_models[node]->name); });
}

} // namespace cgscene::fbx
