#pragma once

#include "formats/files.h"
#include "scene/diagnostic.h"

#include <cstdio>
#include <map>

namespace cgscene {

/// A hidden folder beside the target, in which an export is written and checked before it takes the target's place.
/// All of export's calls to the operating system are here. Every failure is a `write-failed` Failure.
class Staging {
public:
    /// From `commit`: another export has meanwhile taken a side file's name. A new try would choose another.
    struct NameTaken : Failure {
        using Failure::Failure;
    };

    explicit Staging(const Path& target);
    /// Removes the folder. One that a killed export left is cleared by the next export to the same target.
    ~Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    /// Where the side file of a fixed name is, relative to the target's folder; empty if there is none. Two files
    /// cannot be renamed at once, so after a kill between the two, the one that goes with the target is in the hidden
    /// folder.
    static Path sideFileOf(const Path& target, const std::string& name);

    Path mainFile() const { return m_folder / m_target.filename(); }
    void write(std::string_view bytes);
    /// Never takes the name of a file with other content. Returns the name that it took.
    std::string addSideFile(std::string_view wishedName, const Bytes& content);
    /// Without content, the file of that name is removed.
    void replaceSideFile(const std::string& name, const Bytes& content);
    void finishWriting();

    /// Waits until all is on the disk. Any thread may call it.
    void flush() const;
    /// Moves the side files into place, then the main file. Returns them all, the main file first.
    std::vector<Path> commit();
    /// Files that held the names that side files wished for.
    const std::vector<Path>& obstacles() const { return m_obstacles; }

private:
    enum class Action { Add, Reuse, Replace, Remove };
    struct SideFile {
        std::string name;
        Bytes content;
        Action action;
    };

    void check(bool succeeded) const;
    void stage(SideFile file);
    /// Undoes a commit that did not get as far as the main file. Returns whether it could.
    bool putBack() const;
    void release();

    Path m_target;
    Path m_folder;
    int m_lock = -1;
    std::FILE* m_file = nullptr;
    Buffer<char> m_buffer = Buffer<char>(1 << 18);
    std::map<std::string, SideFile> m_sideFiles; ///< By name in lower case, since the folder may be sent to Windows.
    std::map<std::pair<const char*, std::size_t>, std::string> m_namesByContent;
    std::map<std::string, int> m_lastNumbers;
    std::vector<Path> m_obstacles;
};

} // namespace cgscene
