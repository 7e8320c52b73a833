#include "host.h"

#include <QAction>
#include <QComboBox>
#include <QSignalSpy>
#include <QSlider>
#include <QTest>
#include <QUndoStack>

using namespace cgscene;
using namespace cgscene::test;

namespace {

constexpr QRgb handleX = 0xfff0545c, handleY = 0xff8bd13c, handleZ = 0xff4a9cff, subtreeGreen = 0xff00ff00;

/// On the X arm, seen from the front.
QPoint gripOfX(const Host& host) {
    return host.placeOf(handleX).center();
}

} // namespace

class ViewportTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { isolateSettings(); }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void clicksSelect() {
        const Host host(twoCubes());
        const QPoint left = host.placeOf(red).center(), right = host.placeOf(blue).center();
        const QImage plain = host.picture();
        QTest::mouseClick(host.viewport, Qt::LeftButton, {}, right);
        QTRY_COMPARE(host.selectedNames(), QStringList{"Blue"});
        QVERIFY(host.picture() != plain);
        QTest::mouseClick(host.viewport, Qt::LeftButton, Qt::ShiftModifier, left);
        QTRY_COMPARE(host.selectedNames(), (QStringList{"Blue", "Red"}));
        QTest::mouseClick(host.viewport, Qt::LeftButton, Qt::ControlModifier, right);
        QTRY_COMPARE(host.selectedNames(), QStringList{"Red"});
        QTest::mouseClick(host.viewport, Qt::LeftButton, {}, {200, 5});
        QTRY_VERIFY(host.selectedNames().isEmpty());
        QCOMPARE(host.picture(), plain);
    }

    void navigatesWithBothHabits() {
        using Habit = std::pair<Qt::MouseButton, Qt::KeyboardModifiers>;
        const Host host(twoCubes());
        const auto after = [&](const Habit& habit) {
            host.press(Qt::Key_1);
            host.press(Qt::Key_Home);
            drag(host.viewport, {200, 60}, {240, 60}, habit.first, habit.second);
            return host.placeOf(red);
        };
        const QRect still = after({Qt::LeftButton, {}});
        host.press(Qt::Key_1);
        const QRect front = host.placeOf(red);
        QVERIFY(still != front);
        QCOMPARE(after({Qt::MiddleButton, {}}), still);
        QCOMPARE(after({Qt::LeftButton, Qt::AltModifier}), still);

        const QRect panned = after({Qt::MiddleButton, Qt::ShiftModifier});
        QVERIFY(std::abs(panned.center().x() - front.center().x() - 40) <= 2);
        QCOMPARE(after({Qt::MiddleButton, Qt::AltModifier}), panned);
        QCOMPARE(after({Qt::RightButton, {}}), panned);

        const QRect zoomed = after({Qt::MiddleButton, Qt::ControlModifier});
        QVERIFY(zoomed.height() > front.height());
        QCOMPARE(after({Qt::RightButton, Qt::AltModifier}), zoomed);
        QVERIFY(host.selectedNames().isEmpty());
    }

    void wheelZoomsToTheCursor() {
        for (const bool orthographic : {false, true}) {
            const Host host(twoCubes());
            host.press(Qt::Key_1);
            if (orthographic)
                host.press(Qt::Key_5);
            const QRect before = host.placeOf(blue);
            const QPoint corner = before.topRight() + QPoint(-3, 3);
            turnWheel(host.viewport, corner, 4);
            QVERIFY(eventually([&] { return host.placeOf(blue) != before; }));
            const QRect after = host.placeOf(blue);
            QVERIFY(std::abs(after.height() - 2 * before.height()) < 8);
            QVERIFY((after.topRight() - corner).manhattanLength() < 20);
        }
    }

    void framesHidesAndIsolates() {
        const Host host(twoCubes());
        const QRect before = host.placeOf(blue);
        host.select("Blue");
        host.press(Qt::Key_H);
        QVERIFY(host.placeOf(blue).isNull() && !host.placeOf(red).isNull());
        host.press(Qt::SHIFT | Qt::Key_H);
        QVERIFY(!host.placeOf(blue).isNull() && host.placeOf(red).isNull());
        host.press(Qt::ALT | Qt::Key_H);
        QVERIFY(!host.placeOf(red).isNull());
        host.press(Qt::Key_F);
        const QRect framed = host.placeOf(blue);
        QVERIFY(framed.height() > 2 * before.height() && framed.contains(host.viewport->rect().center()));
        QCOMPARE(host.document->undoStack()->count(), 0);
    }

    void hiddenNodesStayHiddenThroughRenumbering() {
        const Host host(twoCubes());
        host.select("Blue");
        host.press(Qt::Key_H);
        host.document->remove({1});
        QCOMPARE(host.selectedNames(), QStringList{"Blue"});
        QVERIFY(host.placeOf(blue).isNull());
        host.press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(host.placeOf(blue).isNull() && !host.placeOf(red).isNull());
    }

    void movesByTheGizmoInOneStep() {
        const Host host(twoCubes());
        host.press(Qt::Key_1);
        host.press(Qt::Key_5);
        const double metre = (host.placeOf(blue).center().x() - host.placeOf(red).center().x()) / 4.0;
        host.select("Red");
        host.press(Qt::Key_W);
        const QPoint grip = gripOfX(host);
        drag(host.viewport, grip, grip + QPoint(int(1.5 * metre), 30), Qt::LeftButton, Qt::ControlModifier);
        QCOMPARE(originOf(*host.scene(), "Red"), QVector3D(-0.5, 0, 0));
        QCOMPARE(host.document->undoStack()->count(), 1);
        host.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(gripOfX(host), grip);
    }

    void escapeCancelsADrag() {
        const Host host(twoCubes());
        host.press(Qt::Key_1);
        host.select("Red");
        host.press(Qt::Key_W);
        const QRect before = host.placeOf(red);
        const QPoint grip = host.placeOf(handleY).center(), away = grip - QPoint(0, 60);
        QTest::mousePress(host.viewport, Qt::LeftButton, {}, grip);
        QTest::mouseMove(host.viewport, away);
        host.press(Qt::Key_Delete);
        QTRY_VERIFY(host.viewport->grab().toImage().pixel(before.bottomLeft() + QPoint(9, -9)) != red);
        host.press(Qt::Key_Escape);
        QTest::mouseRelease(host.viewport, Qt::LeftButton, {}, away);
        QCOMPARE(host.placeOf(red), before);
        QCOMPARE(host.document->undoStack()->count(), 0);
    }

    void turningAParentCarriesChildrenAndBoxes() {
        const Host host(twoCubes());
        host.press(Qt::Key_1);
        host.select("Pair");
        host.press(Qt::Key_E);
        QVERIFY(host.placeOf(subtreeGreen).width() > 2 * host.placeOf(subtreeGreen).height());
        const QRect ring = host.placeOf(handleZ);
        const int reach = int(ring.width() / std::sqrt(8.0));
        drag(host.viewport, ring.center() + QPoint(reach, reach), ring.center() + QPoint(reach, -reach), Qt::LeftButton,
             Qt::ControlModifier);
        QVERIFY((originOf(*host.scene(), "Blue") - QVector3D(0, 2, 0)).length() < 1e-6);
        QVERIFY(host.placeOf(subtreeGreen).height() > 2 * host.placeOf(subtreeGreen).width());
    }

    void scalesAlongTheNodesOwnAxis() {
        const Host host(twoCubes());
        host.press(Qt::Key_1);
        host.select("Red");
        host.press(Qt::Key_R);
        drag(host.viewport, gripOfX(host), gripOfX(host) + QPoint(90, 0), Qt::LeftButton, Qt::ControlModifier);
        const sdk::Matrix local = host.scene()->node(1).local;
        QCOMPARE((QList{local(0, 0), local(1, 1), local(0, 3)}), (QList{2.0, 1.0, -2.0}));
    }

    void dropsStaleRequestsAndThenRests() {
        const Host host(twoCubes());
        host.picture();
        QSignalSpy frames(host.viewport, SIGNAL(presented(bool)));
        for (int turn = 0; turn < 200; ++turn)
            QTest::keyClick(host.viewport, Qt::Key_Left);
        host.picture();
        QVERIFY(!frames.isEmpty() && frames.size() < 100 && frames.last().first().toBool());
        frames.clear();
        QTest::qWait(400);
        QVERIFY(frames.isEmpty());
    }

    void showsEachLook() {
        const Host host(caseFile("formats/blender-room/room.glb"));
        QList<QImage> pictures{host.picture()};
        for (const char* command :
             {"clay", "normals", "wireframe", "uvChecker", "nodeColors", "instanceBoxes", "subtreeBoxes", "tightBoxes",
              "grid", "axes", "figure", "top", "orthographic", "nextCamera"}) {
            host.trigger(command);
            QVERIFY2(!pictures.contains(host.picture()), command);
            pictures.append(host.picture());
        }
    }

    void playsAndScrubsAClip() {
        const Host host(caseFile("formats/blender-character/character.glb"));
        const QRect rest = host.placeOf(subtreeGreen);
        auto* time = host.find<QSlider>("time");
        host.press(Qt::Key_Space);
        QTRY_VERIFY(time->value() > 0);
        host.press(Qt::Key_Space);
        time->setValue(540);
        QVERIFY(eventually([&] { return host.placeOf(subtreeGreen).left() < rest.left() - 50; }));
        QCOMPARE(time->value(), 540);
        host.find<QComboBox>("clip")->setCurrentIndex(0);
        QCOMPARE(host.placeOf(subtreeGreen), rest);
        QVERIFY(!Host(twoCubes()).find("time")->isVisible());
    }

    void savesThePicture() {
        const Scratch scratch;
        const Host host(twoCubes());
        const QPoint place = host.placeOf(red).center();
        host.press(Qt::Key_F12);
        answerFileDialog(qt(scratch.path("view")));
        QVERIFY(eventually([&] { return exists(scratch.path("view.png")); }));
        const QImage saved(qt(scratch.path("view.png")));
        QCOMPARE(saved.size(), host.viewport->size());
        QCOMPARE(saved.pixel(place), red);
    }
};

QTEST_MAIN(ViewportTest)
#include "tst_viewport.moc"
