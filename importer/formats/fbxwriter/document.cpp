#include "document.h"

#include <algorithm>

namespace cgscene::fbxwriter {
namespace {

using namespace std::string_view_literals;

constexpr std::int32_t version = 7400;
constexpr std::string_view creator = "cgscene";
constexpr std::string_view signature = "Kaydara FBX Binary  \0\x1a\0"sv;

// Autodesk's reader checks that these three belong together, by a rule that is not published. This set is known to.
constexpr std::string_view creationTime = "1970-01-01 10:00:00:000";
constexpr std::string_view fileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1";
constexpr std::string_view footerId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e";
constexpr std::string_view closingMark = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";

void addHeader(Section& out) {
    out.nest("FBXHeaderExtension", {}, [&] {
        out.leaf("FBXHeaderVersion", {1003});
        out.leaf("FBXVersion", {version});
        out.leaf("EncryptionType", {0});
        out.nest("CreationTimeStamp", {}, [&] {
            for (const auto& [name, value] : {std::pair{"Version", 1000},
                                              {"Year", 1970},
                                              {"Month", 1},
                                              {"Day", 1},
                                              {"Hour", 10},
                                              {"Minute", 0},
                                              {"Second", 0},
                                              {"Millisecond", 0}})
                out.leaf(name, {value});
        });
        out.leaf("Creator", {creator});
    });
    out.leaf("FileId", {Raw{fileId}});
    out.leaf("CreationTime", {creationTime});
    out.leaf("Creator", {creator});
}

void addSettings(Section& out, std::span<const Take> takes) {
    constexpr double centimetresPerUnit = 100;
    constexpr int thirtyFramesPerSecond = 6;
    out.nest("GlobalSettings", {}, [&] {
        out.leaf("Version", {1000});
        out.properties([&] {
            for (const auto& [name, axis] :
                 {std::pair{"UpAxis", 1}, {"FrontAxis", 2}, {"CoordAxis", 0}, {"OriginalUpAxis", 1}}) {
                out.property(name, "int", "", {axis});
                out.property(std::string(name) + "Sign", "int", "", {1});
            }
            out.property("UnitScaleFactor", "double", "", {centimetresPerUnit});
            out.property("OriginalUnitScaleFactor", "double", "", {centimetresPerUnit});
            out.property("TimeMode", "enum", "", {thirtyFramesPerSecond});
            out.property("CustomFrameRate", "double", "", {30.0});
            out.property("TimeSpanStart", "KTime", "", {std::int64_t(0)});
            out.property("TimeSpanStop", "KTime", "", {takes.empty() ? std::int64_t(ticksPerSecond) : takes[0].ticks});
        });
    });
}

void addDocuments(Section& out, const Scene& scene, std::span<const Take> takes) {
    out.nest("Documents", {}, [&] {
        out.leaf("Count", {1});
        out.nest("Document", {idOf(Kind::Document, 0), scene.name, "Scene"}, [&] {
            out.properties([&] {
                out.property("SourceObject", "object", "", Values());
                out.property("ActiveAnimStackName", "KString", "", {takes.empty() ? std::string() : takes[0].name});
                out.userProperties(scene.properties);
            });
            out.leaf("RootNode", {rootId});
        });
    });
    out.nest("References", {}, [] {});
}

void addDefinitions(Section& out, std::span<const Section> sections) {
    std::map<std::string_view, int> counts{{"GlobalSettings", 1}};
    int total = 1;
    for (const Section& section : sections) {
        for (const auto& [record, count] : section.counts) {
            counts[record] += count;
            total += count;
        }
    }
    out.nest("Definitions", {}, [&] {
        out.leaf("Version", {100});
        out.leaf("Count", {total});
        for (const auto& entry : counts)
            out.nest("ObjectType", {entry.first}, [&] { out.leaf("Count", {entry.second}); });
    });
}

Records takeList(std::span<const Take> takes) {
    Records out;
    out.nest("Takes", {}, [&] {
        out.leaf("Current", {""});
        for (const Take& take : takes) {
            out.nest("Take", {take.name}, [&] {
                out.leaf("FileName", {take.name + ".tak"});
                out.leaf("LocalTime", {std::int64_t(0), take.ticks});
                out.leaf("ReferenceTime", {std::int64_t(0), take.ticks});
            });
        }
    });
    return out;
}

/// Puts stretches of records one after the other.
class FileWriter {
public:
    explicit FileWriter(const WriteContext& context) : m_context(context) {
        write(signature);
        write(Output().binary(version).view());
    }

    void write(std::string_view bytes) {
        m_offset += bytes.size();
        if (m_offset > std::numeric_limits<std::uint32_t>::max())
            fail(Code::TooLarge, tr("The scene needs more than the 4 GiB that an FBX 7.4 file can hold."));
        m_context.write(bytes);
    }
    void write(Records& records) {
        m_context.progress.throwIfCancelled();
        write(records.placedAt(m_offset));
    }
    template <class RecordsOf>
    void writeList(std::string_view name, std::span<Section> sections, const RecordsOf& recordsOf) {
        std::size_t bytes = Records::endMark.size();
        for (Section& section : sections)
            bytes += recordsOf(section).size();
        Records head;
        head.openAround(name, bytes);
        write(head);
        for (Section& section : sections)
            write(recordsOf(section));
        write(Records::endMark);
    }
    void finish() {
        Output footer;
        footer << Records::endMark << footerId << std::string(4, '\0');
        footer << std::string(16 - (m_offset + footer.size()) % 16, '\0');
        footer.binary(version) << std::string(120, '\0') << closingMark;
        write(footer.view());
    }

private:
    const WriteContext& m_context;
    std::size_t m_offset = 0;
};

} // namespace

std::string Section::fullName(std::string_view name, std::string_view type) {
    std::string full(name);
    std::ranges::replace(full, '\0', ' ');
    return full.append("\0\1"sv).append(type);
}

void writeDocument(const WriteContext& context, std::span<Section> sections, std::span<const Take> takes) {
    Section head;
    addHeader(head);
    addSettings(head, takes);
    addDocuments(head, context.evaluation.scene(), takes);
    addDefinitions(head, sections);
    Records tail = takeList(takes);

    FileWriter file(context);
    file.write(head);
    file.writeList("Objects", sections, [](Section& section) -> Records& { return section; });
    file.writeList("Connections", sections, [](Section& section) -> Records& { return section.connections; });
    file.write(tail);
    file.finish();
}

} // namespace cgscene::fbxwriter
