#include "check/observers.h"

#include <string.h>

#include "ascendrt.h"
#include "check/finding.h"
#include "runtime/settings.h"

void art_observe(const art_observer *observer)
{
    size_t index = 0;
    while (art_observers[index] && art_observers[index] != observer) index++;
    art_observers[index] = observer;
}

void art_observers_start(art_text *error)
{
    art_findings_start(error);
    art_observe(art_injection_start(error));
}

void art_observers_stop(art_ending ending)
{
    if (ending == ART_ENDING_EXIT) return;
    art_findings_reset();
    memset((void *)art_observers, 0, sizeof art_observers);
}

aclError ascendrtCheckLeaks(void)
{
    ART_ENTER(ACL_ERROR_INTERNAL_ERROR);
    art_findings_print_repeats();
    return ACL_SUCCESS;
}
