#include "tests/support/files.h"

#include <QApplication>
#include <gmock/gmock.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// Qt's look for an accessibility bus leaks one block, and fontconfig keeps offsets in place of pointers.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libdbus-1\nleak:libfontconfig";
}
#endif

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    // The user's own settings stay as they are.
    const pitchlens::test::TempDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().c_str());
    if (qEnvironmentVariableIsEmpty("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("pitchlens");
    const int status = RUN_ALL_TESTS();
#ifdef __SANITIZE_ADDRESS__
    __lsan_do_leak_check(); // Now, since Mesa leaves blocks behind when Qt unloads it.
#endif
    return status;
}
