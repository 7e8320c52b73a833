// measure-window FILE...: times each feature of the SDK and of the real window on each file, with a 1920 × 1080
// viewport. With --orbit, counts the frames of a moving camera instead.
#include "host.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QFileInfo>
#include <QLabel>
#include <QLineEdit>
#include <QMouseEvent>
#include <QScrollBar>
#include <QSignalSpy>
#include <QTest>
#include <QTimer>
#include <QUndoStack>

#include <algorithm>
#include <cstdio>

using namespace cgscene;
using namespace cgscene::test;

namespace {

using Act = std::function<void()>;

void runEvents(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
}

void fillScreen(const Host& host) {
    host.picture();
    host.window->resize(host.window->size() + QSize(1920, 1080) - host.viewport->size());
    runEvents(200);
    host.picture();
}

void sendMouse(QWidget* widget, QEvent::Type type, Qt::MouseButton button, const QPointF& place) {
    QMouseEvent event(type, place, place, type == QEvent::MouseMove ? Qt::NoButton : button, button, {});
    QApplication::sendEvent(widget, &event);
}

void measureOrbit(const QString& file) {
    const Host host(file);
    fillScreen(host);
    const auto send = [&](QEvent::Type type, int x) {
        sendMouse(host.viewport, type, Qt::MiddleButton, QPointF(x, 300));
    };
    int x = 0, frames = 0;
    QTimer mouse, frameCounter;
    QObject::connect(&mouse, &QTimer::timeout, [&] { send(QEvent::MouseMove, x += 2); });
    QObject::connect(&frameCounter, &QTimer::timeout, [&] { ++frames; });
    frameCounter.setSingleShot(true);
    QObject::connect(host.viewport, SIGNAL(presented(bool)), &frameCounter, SLOT(start()));
    send(QEvent::MouseButtonPress, 0);
    mouse.start(8);
    runEvents(1000);
    const int firstSecond = std::exchange(frames, 0);
    runEvents(3000);
    mouse.stop();
    const int later = frames / 3;
    send(QEvent::MouseButtonRelease, x);
    host.picture();
    runEvents(1000);
    const std::clock_t busy = std::clock();
    runEvents(1000);
    std::printf("%-16s %3d frames in the first second, then %3d a second; idle CPU %.1f ms a second\n",
                qPrintable(QFileInfo(file).fileName()), firstSecond, later,
                1e3 * double(std::clock() - busy) / CLOCKS_PER_SEC);
}

/// A row for each feature and a column for each file.
class Table {
public:
    /// Notes the milliseconds from the start of `act` until `done`, and the longest that the window was not listening.
    void time(
        const char* feature, const Act& act, const std::function<bool()>& done = [] { return true; }) {
        QElapsedTimer clock;
        clock.start();
        qint64 lastBeat = 0, freeze = 0;
        QEventLoop loop;
        QTimer heart;
        QObject::connect(&heart, &QTimer::timeout, [&] {
            freeze = std::max(freeze, clock.elapsed() - lastBeat);
            lastBeat = clock.elapsed();
            if (done())
                loop.quit();
        });
        act();
        QApplication::sendPostedEvents();
        heart.start(1);
        loop.exec();
        note(feature, QString("%1 (%2)").arg(lastBeat).arg(freeze));
    }

    void addColumn(const QString& heading) {
        ++m_columns;
        note("ms (frozen)", heading);
    }

    void note(const char* feature, const QString& cell) {
        auto row = std::ranges::find(m_rows, feature, &Row::first);
        if (row == m_rows.end())
            row = m_rows.insert(row, {feature, {}});
        row->second.resize(m_columns);
        row->second.last() = cell;
    }

    void print() const {
        for (const auto& [feature, cells] : m_rows) {
            std::printf("%-14s", qPrintable(feature));
            for (const QString& cell : cells)
                std::printf(" %13s", qPrintable(cell));
            std::puts("");
        }
    }

private:
    using Row = std::pair<QString, QStringList>;

    std::vector<Row> m_rows;
    int m_columns = 0;
};

class Tour {
public:
    Tour(const QString& file, Table& table) : m_file(file), m_table(table), m_document(*m_host.document) {}

    void run() {
        m_table.addColumn(QFileInfo(m_file).completeBaseName());
        m_document.setScene(twoCubes());
        fillScreen(m_host);
        timeFrame("open", [&] { m_document.open(m_file); });
        m_last = m_host.scene()->nodeCount() - 1;
        look();
        play();
        write();
        edit();
        handOver();
        m_table.time("close", [&] { m_host.document.reset(); });
    }

private:
    bool isBusy() const { return m_host.viewport->property("drawing").toBool() || m_cancelOpening->isVisible(); }

    /// Until the result is on the screen.
    void timeFrame(const char* feature, const Act& act) {
        QVERIFY(eventually([&] { return !isBusy(); }));
        const QSignalSpy frames(m_host.viewport, SIGNAL(presented(bool)));
        m_table.time(feature, act, [&] { return !frames.isEmpty() && !isBusy(); });
    }

    void look() {
        auto* search = m_host.find<QLineEdit>("search");
        timeFrame("frame", [&] { m_host.trigger("lit"); });
        timeFrame("select", [&] { m_document.setSelection({m_last}); });
        m_table.time("search", [&] { search->setText("e"); });
        m_table.time("clear search", [&] { search->clear(); });
        m_table.time("scroll", [&] { m_host.outline->verticalScrollBar()->setValue(m_last / 2); });
        timeFrame("select root", [&] { m_document.setSelection({0}); });
        QTest::keyClick(m_host.outline, Qt::Key_Left, Qt::ShiftModifier);
        m_table.time("expand all", [&] { QTest::keyClick(m_host.outline, Qt::Key_Right, Qt::ShiftModifier); });
        m_host.trigger("moveTool");
        timeFrame("select all", [&] { m_host.trigger("selectAll"); });
        m_table.time("hover", [&] { sendMouse(m_host.viewport, QEvent::MouseMove, Qt::NoButton, {9, 9}); });
        m_host.trigger("selectTool");
        timeFrame("select none", [&] { m_document.setSelection({}); });
    }

    void play() {
        if (!m_host.find<QAction>("play")->isEnabled())
            return;
        const QSignalSpy frames(m_host.viewport, SIGNAL(presented(bool)));
        m_table.time(
            "play 30 frames", [&] { m_host.trigger("play"); }, [&] { return frames.size() >= 30; });
        timeFrame("rest pose", [&] { m_host.find("clip")->setProperty("currentIndex", 0); });
    }

    void write() {
        const QString copy = qt(m_scratch.path("copy.glb"));
        QFuture<sdk::Report> writing;
        m_table.time(
            "export", [&] { writing = m_document.exportTo(copy, {.dropMissingTextures = true}); },
            [&] { return writing.isFinished(); });
        m_host.trigger("compare");
        const auto* summary = m_host.find<QLabel>("comparisonSummary");
        m_table.time(
            "compare", [&] { answerFileDialog(copy); }, [&] { return summary->text().startsWith("copy.glb"); });
        timeFrame("end comparing", [&] { clickButton(*m_host.window, "Stop Comparing"); });
    }

    void edit() {
        QUndoStack& history = *m_document.undoStack();
        sdk::Matrix local = m_host.scene()->node(1).local;
        local(1, 3) += 1;
        timeFrame("move", [&] { m_document.setLocal(1, local); });
        timeFrame("undo", [&] { history.undo(); });
        timeFrame("rename", [&] { m_document.rename(1, "Renamed"); });
        timeFrame("reparent", [&] { m_document.reparent({m_last}, -1); });
        timeFrame("delete", [&] { m_document.remove({m_last}); });
        timeFrame("undo delete", [&] { history.undo(); });
        m_document.setSelection({1});
        timeFrame("group", [&] { m_host.trigger("group"); });
        timeFrame("scale scene", [&] { m_host.trigger("fromFeet"); });
        history.setClean();
        timeFrame("reload", [&] { m_host.trigger("reload"); });
    }

    void handOver() {
        const sdk::SnapshotPtr snapshot = m_host.scene();
        sdk::Scene scene;
        m_table.time("toScene", [&] { scene = snapshot->toScene(); });
        m_table.time("drawnMesh, all", [&] {
            for (int node = 0; node < snapshot->nodeCount(); ++node)
                snapshot->drawnMesh(node);
        });
        timeFrame("setScene", [&] { m_document.setScene(scene); });
    }

    QString m_file;
    Table& m_table;
    Scratch m_scratch;
    Host m_host;
    sdk::Document& m_document;
    QWidget* m_cancelOpening = m_host.find("cancelOpening");
    int m_last = 0;
};

} // namespace

int main(int argc, char** argv) {
    isolateSettings();
    const QApplication app(argc, argv);
    QStringList files = QApplication::arguments().mid(1);
    const bool orbits = files.removeAll("--orbit") > 0;
    Table table;
    for (const QString& file : files)
        orbits ? measureOrbit(file) : Tour(file, table).run();
    table.print();
}
