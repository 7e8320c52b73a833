#include "support/paths.h"
#include "support/process.h"

#include <QProcess>
#include <QTest>

#include <unistd.h>

using namespace cgscene;
using namespace cgscene::test;

/// Installs outside the checkout, and uses only what was installed.
class TestInstall : public QObject {
    Q_OBJECT

    /// Throws with the output if the program fails.
    QByteArray run(const QStringList& words, const Path& folder = {}) {
        QProcess process;
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.setWorkingDirectory(text(folder.empty() ? m_scratch.path() : folder));
        process.start(words.front(), words.mid(1));
        const bool succeeded =
            process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
        QByteArray output = process.readAll();
        if (!succeeded)
            throw std::runtime_error(words.join(' ').toStdString() + "\n" + output.right(3000).toStdString());
        return output;
    }

    void doMainJob(const QString& prefix) {
        const QString job = text(m_scratch.path(QTest::currentTestFunction()));
        run({"install", "-d", "-m", "777", job});
        run({"install", "-m", "755", text(sourcePath("tests/install/mainjob.sh")),
             text(sourcePath("tests/cases/formats/blender-room/room.fbx")), job});
        run({"chmod", "-R", "a+rX", text(m_scratch.path().parent_path())});
        const QStringList ordinaryUser =
            geteuid() == 0 ? QStringList{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"} : QStringList();
        run(ordinaryUser + QStringList{"env", "HOME=" + job, "xvfb-run", "-a", "./mainjob.sh", prefix, "room.fbx"},
            job.toStdString());
    }

    QString path(std::string_view relative) const { return text(m_scratch.path(relative)); }

    const QString m_cpackConfig = CGSCENE_BUILD_DIR "/CPackConfig.cmake";
    Scratch m_scratch;

private Q_SLOTS:
    void fromTheDebianPackage() {
        if (!QByteArray(CGSCENE_PREFIX_PATH).isEmpty())
            QSKIP("A Debian package can depend only on Debian's libraries.");
        run({"cpack", "--config", m_cpackConfig, "-G", "DEB", "-B", path("deb")});
        const QString package = path("deb/") + entriesOf(m_scratch.path("deb")).filter(".deb").value(0);
        const QByteArray depends = run({"dpkg-deb", "--field", package, "Depends"});
        for (const char* needed : {"libassimp", "libqt6widgets6", "libtbb", "qt6-qpa-plugins"})
            QVERIFY2(depends.contains(needed), depends);
        run({"dpkg-deb", "--extract", package, path("unpacked")});
        doMainJob(path("unpacked/usr"));
    }

    void hostsBuildAgainstTheTarball() {
        run({"cpack", "--config", m_cpackConfig, "-G", "TGZ", "-B", path("tar")});
        const QString prefix = path("moved here");
        run({"mkdir", prefix});
        run({"tar", "xf", path("tar/") + entriesOf(m_scratch.path("tar")).filter(".tar.gz").value(0),
             "--strip-components=1", "-C", prefix});
        run({"cmake", "-S", prefix + "/share/cgscene/samples", "-B", "hosts", "-G", "Ninja",
             "-DCMAKE_PREFIX_PATH=" + prefix + ";" + CGSCENE_PREFIX_PATH});
        run({"cmake", "--build", "hosts"});
        run({path("hosts/preview-host"), "boat.fbx"});
        QVERIFY(run({prefix + "/bin/cgscene", "info", "boat.fbx"}).contains("Jib"));
        QVERIFY(!run({"ldd", path("hosts/import-host"), prefix + "/lib/cgscene/cgscene-plugin.so"}).contains("assimp"));
    }

    void fromAClone() {
        if (!exists(sourcePath(".git")))
            QSKIP("This is not a git checkout.");
        run({"git", "clone", "-q", "file://" + text(sourcePath("")), "clone"});
        run({"cmake", "-S", "clone", "-B", "clone/build", "-G", "Ninja", "-DBUILD_TESTING=OFF",
             QString("-DCGSCENE_WERROR=") + CGSCENE_WERROR, QString("-DCMAKE_PREFIX_PATH=") + CGSCENE_PREFIX_PATH});
        run({"cmake", "--build", "clone/build"});
        run({"cmake", "--install", "clone/build", "--prefix", path("installed")});
        std::filesystem::remove_all(m_scratch.path("clone"));
        doMainJob(path("installed"));
    }
};

QTEST_GUILESS_MAIN(TestInstall)
#include "tst_install.moc"
