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
  guidance: Use the text, places and names found in it. Try earlier years and other countries.
visual_analysis:
  label: looking for signs of editing
  family: media
  weight: 3
  evidence: original_media
  check: {id: unaltered, description: "The media has not been edited, staged or generated."}
  intent: Find the unedited version, or whoever made this one.
  guidance: Search for what it shows together with words such as original, edited, artist or generated.
geolocation:
  label: matching the scene to a map
  family: media
  weight: 2
  evidence: map
  check: {id: same_place, description: The scene is where the claim puts it.}
  intent: Find out where the scene is.
  guidance: Search for the signs, buildings and landmarks that can be seen.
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
  guidance: Search the headline's exact words, then the site's name with satire or disclaimer.
date_verification:
  label: finding older versions of the rumour
  family: provenance
  weight: 1
  evidence: earlier_version
  check: {id: not_recycled, description: The story is not an old one passed off as new.}
  intent: Find the earliest version of the story.
  guidance: Search without the date, the place and the names, which are what changes in each retelling.
social_media_search:
  label: searching social media accounts
  family: provenance
  weight: 0.5
  evidence: social_post
  check: {id: own_account, description: The accounts of those concerned bear the claim out.}
  intent: Find what those concerned have posted themselves, deleted posts included.
  guidance: Search for the account's name with a distinctive run of the words.
quote_verification:
  label: comparing the words with a transcript
  family: words
  weight: 1.4
  evidence: transcript
  check: {id: exact_words, description: "The words have been found in a transcript, recording or text by the speaker."}
  intent: Find the words where they were first said or written.
  guidance: Search a short, distinctive run of the words with the speaker's name.
context_check:
  label: restoring the missing context
  family: words
  weight: 1
  evidence: transcript
  check: {id: same_meaning, description: In their full setting the facts mean what the claim makes of them.}
  intent: Find the full account that the claim was cut from.
  guidance: Search for the whole speech, report or recording, and for what came before and after.
source_contact:
  label: asking the people concerned
  family: witnesses
  weight: 1
  evidence: first_hand_statement
  check: {id: first_hand_word, description: The people or bodies concerned have confirmed or denied it.}
  intent: Find what the people or bodies concerned have said about it.
  guidance: Search their name with spokesperson, statement, confirms or denies, and try local news.
news_search:
  label: searching reliable news reports
  family: witnesses
  weight: 0.55
  evidence: news_report
  check: {id: independent_reports, description: Reliable outlets have reported it independently of one another.}
  intent: Find independent reports from the time and place.
  guidance: Use the claim's names and its most distinctive words, in the local language too.
official_records:
  label: reading laws and official records
  family: records
  weight: 1
  evidence: official_record
  check: {id: on_the_record, description: "The law, ruling or official record itself says what the claim does."}
  intent: Find the law, ruling, filing or record itself.
  guidance: Name the body that keeps it, and use its official title or number.
data_analysis:
  label: recomputing the figure from data
  family: figures
  weight: 1.1
  evidence: statistics
  check: {id: figure_holds, description: "The primary data give this figure, for the same period and definition."}
  intent: Find the primary data behind the figure.
  guidance: Name the body that collects it, the measure and the years, and leave out the claimed figure.
research_review:
  label: reviewing the scientific literature
  family: science
  weight: 1.1
  evidence: research
  check: {id: research_agrees, description: Published research supports the claim as it is worded.}
  intent: Find the study behind the claim, and reviews of the field.
  guidance: Use the technical terms, with study, trial or systematic review.
expert_consultation:
  label: consulting independent experts
  family: science
  weight: 0.9
  evidence: expert_statement
  check: {id: experts_agree, description: Independent specialists agree with it.}
  intent: Find what independent specialists say.
  guidance: Search universities and professional bodies for the subject.
