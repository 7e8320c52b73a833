#include "staging.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <future>
#include <utility>

namespace cgscene {
namespace {

namespace fs = std::filesystem;

bool hasContent(const Path& file, const Bytes& content) {
    std::error_code ignored;
    return fs::file_size(file, ignored) == content.size() && viewOf(readFile(file)) == viewOf(content);
}

bool isTaken(const Path& path) {
    return fs::exists(fs::symlink_status(path));
}

bool sync(const Path& path) {
    const int handle = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const bool done = handle >= 0 && (fsync(handle) == 0 || errno == EINVAL);
    if (handle >= 0)
        close(handle);
    return done;
}

Path stagingFolder(const Path& target) {
    return target.parent_path() / fmt::format(".cgscene-{:x}", std::hash<std::string>()(target.filename().string()));
}

/// Marks a side file that a commit has set aside. An empty one says that there was no such file.
constexpr const char* setAside = ".previous";

} // namespace

Path Staging::sideFileOf(const Path& target, const std::string& name) {
    std::error_code ignored;
    const Path folder = stagingFolder(target), previous = folder / (name + setAside);
    if (fs::exists(previous, ignored) && fs::exists(folder / target.filename(), ignored))
        return fs::is_empty(previous, ignored) ? Path() : folder.filename() / previous.filename();
    return fs::exists(target.parent_path() / name, ignored) ? Path(name) : Path();
}

void Staging::check(bool succeeded) const {
    if (!succeeded)
        fail(Code::WriteFailed, tr("Cannot write {}: {}.", m_target.string(), std::generic_category().message(errno)));
}

Staging::Staging(const Path& target) : m_target(target), m_folder(stagingFolder(target)) {
    if (fs::exists(target) && !fs::is_regular_file(target))
        fail(Code::WriteFailed, tr("Cannot write {}: it is not a file.", target.string()));
    check(!fs::exists(target) || access(target.c_str(), W_OK) == 0);
    check(mkdir(m_folder.c_str(), 0700) == 0 || errno == EEXIST);
    m_lock = open(m_folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    check(m_lock >= 0);
    if (flock(m_lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(m_lock);
        fail(Code::WriteFailed, tr("Another export is writing {}.", target.string()));
    }
    try {
        check(putBack());
        for (const Path& leftOver : fs::directory_iterator(m_folder))
            fs::remove(leftOver);
        check((m_file = std::fopen(mainFile().c_str(), "wbxe")) != nullptr);
        std::setvbuf(m_file, m_buffer.data(), _IOFBF, m_buffer.size());
    } catch (...) {
        release();
        throw;
    }
}

Staging::~Staging() {
    release();
}

bool Staging::putBack() const {
    std::error_code error;
    if (!fs::exists(mainFile(), error))
        return true;
    for (const Path& file : fs::directory_iterator(m_folder, error)) {
        if (file.extension() != setAside)
            continue;
        const Path place = m_target.parent_path() / file.stem();
        const bool back = fs::is_empty(file, error)
                              ? (unlink(place.c_str()) == 0 || errno == ENOENT) && unlink(file.c_str()) == 0
                              : std::rename(file.c_str(), place.c_str()) == 0;
        if (!back)
            return false;
    }
    return true;
}

void Staging::release() {
    if (m_file)
        std::fclose(m_file);
    std::error_code ignored;
    if (putBack())
        fs::remove_all(m_folder, ignored);
    close(m_lock);
}

void Staging::write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file) == bytes.size());
}

void Staging::finishWriting() {
    check(std::fclose(std::exchange(m_file, nullptr)) == 0);
    if (fs::exists(m_target)) {
        std::error_code ignored;
        fs::permissions(mainFile(), fs::status(m_target).permissions(), ignored);
    }
}

void Staging::stage(SideFile file) {
    if (file.action != Action::Remove)
        replaceFile(m_folder / file.name, viewOf(file.content));
    m_sideFiles[caseFolded(file.name)] = std::move(file);
}

std::string Staging::addSideFile(std::string_view wishedName, const Bytes& content) {
    if (const auto known = m_namesByContent.find({content.data(), content.size()}); known != m_namesByContent.end())
        return known->second;
    const Path wished = Path(wishedName).filename();
    for (int& number = ++m_lastNumbers[wished];; ++number) {
        const std::string name =
            number == 1 ? wished.string()
                        : fmt::format("{}-{}{}", wished.stem().string(), number, wished.extension().string());
        const Path place = m_target.parent_path() / name;
        if (m_sideFiles.contains(caseFolded(name)) || caseFolded(name) == caseFolded(m_target.filename()))
            continue;
        // A link is not reused: readers would not follow it out of the folder.
        const bool taken = isTaken(place);
        if (taken && (fs::is_symlink(place) || !hasContent(place, content))) {
            m_obstacles.push_back(place);
            continue;
        }
        stage({name, content, taken ? Action::Reuse : Action::Add});
        return m_namesByContent[{content.data(), content.size()}] = name;
    }
}

void Staging::replaceSideFile(const std::string& name, const Bytes& content) {
    const Path place = m_target.parent_path() / name;
    if (content.empty() && !isTaken(place))
        return;
    stage({name, content,
           content.empty()              ? Action::Remove
           : hasContent(place, content) ? Action::Reuse
                                        : Action::Replace});
}

void Staging::flush() const {
    std::vector files{mainFile()};
    for (const auto& [key, file] : m_sideFiles) {
        if (file.action == Action::Add || file.action == Action::Replace)
            files.push_back(m_folder / file.name);
    }
    // A disk serves flushes that wait together with one write, so a thousand textures need not take a thousand turns.
    const std::size_t lanes = std::min<std::size_t>(files.size(), 16);
    std::vector<std::future<void>> waits(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        waits[lane] = std::async(lane == 0 ? std::launch::deferred : std::launch::async, [&, lane] {
            for (std::size_t i = lane; i < files.size(); i += lanes)
                check(sync(files[i]));
        });
    }
    for (std::future<void>& wait : waits)
        wait.get();
}

std::vector<Path> Staging::commit() {
    std::vector<Path> files{m_target}, added;
    try {
        for (const auto& [key, file] : m_sideFiles) {
            const Path staged = m_folder / file.name, place = m_target.parent_path() / file.name;
            if (file.action != Action::Remove)
                files.push_back(place);
            if (file.action == Action::Replace || file.action == Action::Remove) {
                const Path previous = m_folder / (file.name + setAside);
                if (isTaken(place))
                    check(std::rename(place.c_str(), previous.c_str()) == 0);
                else
                    replaceFile(previous, {});
                check(file.action == Action::Remove || std::rename(staged.c_str(), place.c_str()) == 0);
            }
            if (file.action != Action::Add)
                continue;
            // A hard link cannot overwrite what another export has put there meanwhile; not every disk has them.
            if (link(staged.c_str(), place.c_str()) == 0 ||
                (errno != EEXIST && std::rename(staged.c_str(), place.c_str()) == 0))
                added.push_back(place);
            else if (check(errno == EEXIST); !hasContent(place, file.content))
                throw NameTaken({{Code::WriteFailed, tr("Another program is writing {}.", place.string())}});
        }
        check(std::rename(mainFile().c_str(), m_target.c_str()) == 0);
    } catch (...) {
        for (const Path& file : added)
            unlink(file.c_str());
        throw;
    }
    sync(m_target.parent_path());
    return files;
}

} // namespace cgscene
