#include "check/observers.h"

#include <string.h>

#include "ascendrt.h"
#include "check/leaks.h"
#include "check/pinned.h"
#include "runtime/settings.h"

void art_observe(const art_observer *observer)
{
    size_t index = 0;
    while (art_observers[index] && art_observers[index] != observer) index++;
    art_observers[index] = observer;
}

const char *art_public_name(const art_call *call)
{
    const char *name = call->site.call;
    if (strncmp(name, "ascendrt_", strlen("ascendrt_")) != 0) return name;
    return strcmp(name, "ascendrt_launch") == 0 ? "ascendrtLaunchKernel" : NULL;
}

void art_observers_start(art_text *error)
{
    art_observe(art_checker_start(error));
    art_settings.checking = art_observers[0] != NULL;
    art_observe(art_timeline_start(error));
    art_observe(art_injection_start(error));
}

static void conclude(void)
{
    if (!art_settings.checking) return;
    art_pinned_conclude();
    art_report_all_leaks();
    art_findings_print_repeats();
}

void art_observers_stop(art_ending ending)
{
    if (ending == ART_ENDING_FORK) art_timeline_after_fork();
    if (ending == ART_ENDING_EXIT) {
        conclude();
        return;
    }
    art_checker_stop();
    memset((void *)art_observers, 0, sizeof art_observers);
}

aclError ascendrtCheckLeaks(void)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    conclude();
    return ACL_SUCCESS;
}
