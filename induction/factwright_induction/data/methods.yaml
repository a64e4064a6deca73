# What a fact-checker can do. Both reasoners describe articles in these terms, so no topic can enter a fingerprint.
# The wording is Factwright's; which actions a kind of claim needs, and in what order, is learned.
# `family` groups the actions that serve one end. `weight` is how much one mention counts towards being decisive:
# nearly every article mentions the press, and few that mention a reverse image search could have done without it.

reverse_image_search:
  label: tracing the picture to its earliest copy
  family: media
  weight: 3
  evidence: original_media
  check: {id: same_occasion, description: The media first appeared with the occasion that the claim names.}
  intent: Find the occasion that the picture or video really shows.
  guidance: >-
    Search for the text, places and names found in it, bounded to dates before the claim. Read the caption on the
    earliest page, and open its credit.
visual_analysis:
  label: looking for signs of editing
  family: media
  weight: 3
  evidence: original_media
  check: {id: unaltered, description: "The media has not been edited, staged or generated."}
  intent: Find the unedited version, or whoever made this one.
  guidance: >-
    Search for what it shows together with words such as original, edited, artist or generated. Open the link to its
    maker.
geolocation:
  label: matching the scene to a map
  family: media
  weight: 2
  evidence: map
  check: {id: same_place, description: The scene is where the claim puts it.}
  intent: Find out where the scene is.
  guidance: Search for the signs, buildings and landmarks that can be seen.
scene_identification:
  label: identifying the people, objects or date from details in the picture
  family: media
  weight: 1.5
  evidence: original_media
  check: {id: same_subject, description: "The people, objects and season in the picture fit the claim."}
  intent: Find out who and what is shown, and when.
  guidance: Search for the uniforms, number plates, logos and writing that can be seen, in the language of that writing.
metadata_analysis:
  label: reading the file's metadata
  family: media
  weight: 2
  evidence: original_media
  check: {id: file_history, description: What is recorded about the file's making agrees with the claim.}
  intent: Find who made the file, and when.
  guidance: Search for the photographer or agency that the file credits.
source_lookup:
  label: vetting the site that started the story
  family: provenance
  weight: 1.8
  evidence: publisher_disclaimer
  check: {id: first_publisher, description: "Whoever first published the story reports news, and is no satire, hoax or scam."}
  intent: Find who first published the story, and what that site says about itself.
  guidance: >-
    Search the headline as an exact phrase, and open links until you reach the first publisher. Then search that site
    alone for its about page or disclaimer.
document_analysis:
  label: examining a screenshot, letter or account for signs of forgery
  family: provenance
  weight: 1.2
  evidence: earlier_version
  check: {id: genuine_document, description: "The post, letter or account really is from whom it purports to be."}
  intent: Find the original, or a genuine one to compare it with.
  guidance: >-
    Search the supposed author's own site for its exact words. Compare the name, address and layout with a genuine one.
claim_sourcing:
  label: tracing what the claimant relied on
  family: provenance
  weight: 0.8
  evidence: claimants_source
  check: {id: claimants_source, description: "The source that the claimant relied on says what they took from it."}
  intent: Find what the claim was based on.
  guidance: >-
    Open what the claimant cites, or search their figure or wording as an exact phrase before the claim's date. Read how
    that source qualifies it.
prior_fact_check:
  label: consulting earlier fact-checks
  family: provenance
  weight: 0.6
  evidence: fact_check
  check: {id: checked_before, description: "Earlier checks of the same claim still hold."}
  intent: Find earlier checks of the claim, and their evidence.
  guidance: Search the claim's gist with fact check. Open the evidence that each gives, and search for anything newer.
date_verification:
  label: finding older versions of the rumour
  family: provenance
  weight: 1
  evidence: earlier_version
  check: {id: not_recycled, description: The story is not an old one passed off as new.}
  intent: Find the earliest version of the story.
  guidance: >-
    Search without the date, the place and the names, which change in each retelling, and bound the search to earlier
    years.
social_media_search:
  label: searching social media accounts
  family: provenance
  weight: 0.5
  evidence: social_post
  check: {id: own_account, description: The accounts of those concerned bear the claim out.}
  intent: Find what those concerned have posted themselves, deleted posts included.
  guidance: >-
    Search a distinctive run of the words as an exact phrase with the account's name, and open the post itself from any
    report of it.
quote_verification:
  label: comparing the words with a transcript
  family: words
  weight: 1.4
  evidence: transcript
  check: {id: exact_words, description: "The words have been found in a transcript, recording or text by the speaker."}
  intent: Find the words where they were first said or written.
  guidance: >-
    Search a short, distinctive run of the words as an exact phrase, in the speaker's language. Open the transcript, and
    cite it and not a report.
context_check:
  label: restoring the missing context
  family: words
  weight: 1
  evidence: transcript
  check: {id: same_meaning, description: In their full setting the facts mean what the claim makes of them.}
  intent: Find the full account that the claim was cut from.
  guidance: Search for the whole speech, report or recording, and read what comes before and after the words.
translation_check:
  label: checking a translation against the original
  family: words
  weight: 1.2
  evidence: transcript
  check: {id: faithful_translation, description: "The words mean in their own language what the claim says that they do."}
  intent: Find the words in the language in which they were said.
  guidance: Search in that language, and read the whole passage.
source_contact:
  label: asking the people concerned
  family: witnesses
  weight: 1
  evidence: first_hand_statement
  check: {id: first_hand_word, description: The people or bodies concerned have confirmed or denied it.}
  intent: Find what the people or bodies concerned have said about it.
  guidance: Search their own site, and then their name with spokesperson, statement, confirms or denies. Try local news.
news_search:
  label: searching reliable news reports
  family: witnesses
  weight: 0.55
  evidence: news_report
  check: {id: independent_reports, description: Reliable outlets have reported it independently of one another.}
  intent: Find independent reports from the time and place.
  guidance: >-
    Search the claim's names and its most distinctive words around its date, in the local language too. Open the source
    that each report credits.
direct_test:
  label: trying it, or looking for oneself
  family: witnesses
  weight: 1
  evidence: direct_observation
  check: {id: works_as_said, description: What can be tried or seen today is as the claim says.}
  intent: Find the thing itself, or an account by someone who has tried it.
  guidance: Search the maker's or seller's own site, and read the listing or the help page. Then search for tests.
timeline_check:
  label: checking that the dates fit together
  family: records
  weight: 1
  evidence: official_record
  check: {id: dates_fit, description: The events could have happened in the order and at the times claimed.}
  intent: Find the date of each event that the claim connects.
  guidance: Search for each event apart, cite its date, and calculate the days between them.
absence_search:
  label: searching in vain where it would have been recorded
  family: witnesses
  weight: 0.9
  evidence: missing_record
  check: {id: left_a_trace, description: "It appears in the places that would have recorded it."}
  intent: Look wherever it would have been announced or listed.
  guidance: >-
    Search the site of whoever would have announced it. Cite a complete list to show that it lacks the entry, and report
    each search that found nothing.
official_records:
  label: reading laws and official records
  family: records
  weight: 1
  evidence: official_record
  check: {id: on_the_record, description: "The law, ruling or official record itself says what the claim does."}
  intent: Find the law, ruling, filing or record itself.
  guidance: >-
    Search the site of the body that keeps it, by its official title or number. Read the section itself, and search for
    later amendments or appeals.
track_record_review:
  label: going through someone's votes and past statements
  family: records
  weight: 1
  evidence: official_record
  check: {id: consistent_record, description: "The person's votes and statements, taken together, fit the claim."}
  intent: Find what the person did and said on the matter over time.
  guidance: >-
    Search roll calls and their own site, one span of dates at a time. Read whole voting lists, and what else each
    measure contained.
reference_lookup:
  label: consulting histories, biographies and reference works
  family: records
  weight: 0.8
  evidence: reference_work
  check: {id: established_account, description: "Histories and reference works give the same account."}
  intent: Find the established account, and what it rests on.
  guidance: Search encyclopedias, archives and museums, and open the sources that they cite.
data_analysis:
  label: recomputing the figure from data
  family: figures
  weight: 1.1
  evidence: statistics
  check: {id: figure_holds, description: "The primary data give this figure, for the same period and definition."}
  intent: Find the primary data behind the figure.
  guidance: >-
    Search the site of the body that collects it, for the measure and the years but not the claimed figure. Read the
    whole table, and calculate the figure again.
figure_comparison:
  label: setting the figure beside other places, people or years
  family: figures
  weight: 0.9
  evidence: statistics
  check: {id: holds_in_comparison, description: "The ranking or comparison holds when all are measured alike."}
  intent: Find one table that covers everything compared.
  guidance: >-
    Read the whole table, and not one row. Calculate rates for each head or in constant prices, and try other starting
    years.
definition_check:
  label: examining what a figure counts and how it was gathered
  family: figures
  weight: 0.9
  evidence: statistics
  check: {id: same_definition, description: "The figure measures what the claim takes it to measure."}
  intent: Find how the figure is defined and collected.
  guidance: >-
    Read the table's notes and the section on method, and search the same site for revisions and breaks in the series.
research_review:
  label: reviewing the scientific literature
  family: science
  weight: 1.1
  evidence: research
  check: {id: research_agrees, description: Published research supports the claim as it is worded.}
  intent: Find the study behind the claim, and reviews of the field.
  guidance: >-
    Search the technical terms with study, trial or systematic review. Open the paper behind any report, and read its
    methods and limits.
official_guidance:
  label: reading an authority's published guidance
  family: science
  weight: 0.9
  evidence: official_guidance
  check: {id: authority_agrees, description: "The responsible authority's guidance at the time agrees with it."}
  intent: Find what the responsible authority advises.
  guidance: >-
    Search the regulator's or health agency's own site, up to the claim's date, and read the guidance with its
    conditions.
expert_consultation:
  label: consulting independent experts
  family: science
  weight: 0.9
  evidence: expert_statement
  check: {id: experts_agree, description: Independent specialists agree with it.}
  intent: Find what independent specialists say.
  guidance: Search universities and professional bodies for the subject.
