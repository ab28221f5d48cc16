/* Memory and handles that were never released: leak. */
#ifndef ART_CHECK_LEAKS_H
#define ART_CHECK_LEAKS_H

#include "check/finding.h"

void art_report_leaked_block(const art_block *block);
void art_report_leaked_handle(const art_handle_entry *entry);

/* Everything that is live now, and streams that wait for what nothing is left to bring. */
void art_report_all_leaks(void);

#endif
