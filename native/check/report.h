/* The wording of a finding, for people and as JSON. */
#ifndef ART_CHECK_REPORT_H
#define ART_CHECK_REPORT_H

#include "ascendrt.h"
#include "check/finding.h"

/* Fills in all but the kind, level and count, which it reads. */
void art_finding_describe(const art_mistake *mistake, const char *headline,
                          ascendrtFinding *finding);
void art_finding_free(ascendrtFinding *finding);

/* One line. */
void art_finding_as_json(const ascendrtFinding *finding, art_text *json);

void art_add_site(art_text *text, const ascendrtSite *site);

#endif
