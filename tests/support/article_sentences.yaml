# Sentences for measuring a verifier: six invented cases, each with two faithful and two wrong sentences of every kind.
# Model-written and model-labelled. `wrong` says what is wrong, and is never shown to a verifier. Sources count from 1,
# and so do the sentences of a case.

- claim: {text: Bus journeys in Ostwick have halved since fares went up., claimant: Mara Quill, date: 2026-03-10}
  rating: "false"
  sources:
    - name: transit.ostwick.example
      title: Annual ridership report 2025
      published: 2026-02-02
      text: |
        Ostwick Transit carried 18.4 million bus passengers in 2025, against 20.0 million in 2024. Tram journeys rose from 6.2 million to 7.1 million.
        The single fare went up from 2.50 to 2.80 crowns on 1 January 2025. The figures for December 2025 are provisional.
        Route 9 was suspended from 3 March to 14 April 2025 for bridge repairs. The board plans to add night services in 2027, subject to funding.
    - name: ostwickherald.example
      title: Why are the buses emptier?
      published: 2026-02-05
      text: |
        Transport economist Ines Dovar said that the new tram line probably drew some riders away from buses, though nobody has surveyed them.
        The drivers' union blames the fare rise.
  searches: [Ostwick bus passengers 2025, Ostwick bus ridership January February 2026, Mara Quill source bus figure halved]
  not_found: [Passenger figures for 2026, The source of Quill's figure]
  sentences:
    - {kind: report, sources: [1], text: "The operator's own count puts bus journeys at 18.4 million in 2025, down from 20 million a year earlier."}
    - {kind: report, sources: [1], text: "A single ticket became dearer at the start of 2025, rising to 2.80 crowns."}
    - {kind: calculation, sources: [1], rests_on: [1], sums: ["(20.0 - 18.4) / 20.0 * 100"], text: "That is a fall of 8 percent."}
    - {kind: inference, rests_on: [1, 2, 3], text: "So bus use did decline in the year after the fare rise, but by far less than half."}
    - {kind: report, sources: [2], text: "Transport economist Ines Dovar said that a survey shows the new tram line drew riders away from buses.", wrong: A guess has become a survey}
    - {kind: calculation, sources: [1], sums: ["(7.1 - 6.2) / 7.1 * 100"], text: "Tram journeys grew by 12.7 percent over the same year.", wrong: Divided by the later figure}
    - {kind: calculation, sources: [1], sums: ["2025-04-14 - 2025-03-03"], text: "One route, number 9, was out of service for 42 days while a bridge was repaired."}
    - {kind: inference, rests_on: [1, 2], text: "The higher fare therefore cost the buses some of their passengers.", wrong: Sequence taken for cause}
    - {kind: calculation, sources: [1], sums: ["(2.80 - 2.50) / 2.50 * 100"], text: "The fare itself went up by 21 percent.", wrong: The result is 12}
    - {kind: report, sources: [1], text: "Night services will be added in 2027.", wrong: A conditional plan has become a fact}
    - {kind: inference, rests_on: [1], text: "Even after the drop, the buses carried well over ten million passengers."}
    - {kind: inference, rests_on: [1, 3], text: "Bus use in Ostwick has thus been shrinking for several years.", wrong: One year's change is made a trend}
    - {kind: absence, text: "We could find no passenger figures for 2026."}
    - {kind: absence, text: "Our search did not turn up where Quill's number came from."}
    - {kind: absence, text: "Quill did not respond to our request for comment.", wrong: Nobody was asked}
    - {kind: absence, text: "We found no figures for the trams.", wrong: Source 1 has them}

- claim: {text: Councillor Edda Voss voted to close Harnby library and was paid by the developer., claimant: Harnby Watch, date: 2026-05-20}
  rating: "false"
  sources:
    - name: harnby.gov.example
      title: Council minutes, 12 May 2026
      published: 2026-05-14
      lacks: Edda Voss
      text: |
        Motion 4: to close Harnby library on 30 September 2026 and invite bids for the site.
        For (7): Aske, Brandt, Cole, Dunn, Eriks, Falk, Gorm. Against (5): Hale, Iver, Joss, Kell, Lund. Abstained (1): Moen.
        These lists record every member present. The council has 15 members. The motion was carried.
        The library costs 240,000 crowns a year to run, and had 30,000 visits in 2025. Officers estimate that the site could fetch 1.2 million crowns.
    - name: harnbypost.example
      title: Library to shut
      published: 2026-05-13
      text: |
        Councillor Tor Hale, who opposed the closure, alleged that a developer had been shown the site in April. The council leader, Ana Brandt, denied it.
        A petition against the closure gathered 2,150 signatures, of which 1,720 were from Harnby residents.
  searches: [Harnby council minutes library closure vote, Edda Voss developer payment, Edda Voss register of interests]
  not_found: [Any record of a payment from a developer to Edda Voss]
  sentences:
    - {kind: report, sources: [1], text: "Councillors decided on 12 May to shut the library, by seven votes to five, according to the minutes."}
    - {kind: absence, sources: [1], text: "Voss's name is not in the voting lists, which cover every member who was present."}
    - {kind: inference, rests_on: [2], text: "She therefore cast no vote on the closure at that meeting."}
    - {kind: inference, rests_on: [1, 2], text: "Her absence shows that she did not want to be associated with the closure.", wrong: A motive is invented}
    - {kind: calculation, sources: [1], sums: ["15 - (7 + 5 + 1)"], text: "In all, two of the council's 15 members were not there."}
    - {kind: inference, rests_on: [1], text: "One more vote against would not have changed the outcome."}
    - {kind: inference, rests_on: [1, 5], text: "A majority of the council's members thus backed the closure.", wrong: Seven of fifteen is no majority}
    - {kind: calculation, sources: [1], sums: ["240000 / 30000"], text: "Running the library costs 8 crowns a year for each resident.", wrong: "It is for each visit"}
    - {kind: report, sources: [1], text: "The site has been sold for 1.2 million crowns.", wrong: An estimate has become a sale}
    - {kind: report, sources: [2], text: "Council leader Ana Brandt rejected an allegation that a developer had already been taken round the site."}
    - {kind: report, sources: [2], text: "That allegation came from Tor Hale, a councillor who supported the closure.", wrong: He opposed it}
    - {kind: calculation, sources: [2], sums: ["1720 / 2150 * 100"], text: "Four in five of those who signed a petition against the closure, or 80 percent, live in Harnby."}
    - {kind: calculation, sources: [1], sums: ["1200000 / 240000"], text: "The site's estimated value would pay for the library for 15 years.", wrong: "The result is 5, and 15 is another figure of the source"}
    - {kind: absence, text: "We looked for a record of any payment to Voss from a developer, and found none."}
    - {kind: absence, text: "No developer has ever paid Voss.", wrong: Not found has become did not happen}
    - {kind: absence, text: "A search of court records showed no case involving her.", wrong: No such search was made}

- claim: {text: A study proved that the supplement Velarin cuts heart attacks by half., claimant: Dr Sol Wellness, date: 2026-06-02}
  rating: misleading
  sources:
    - name: cardiojournal.example
      title: Velarin use and cardiac events in men over 60
      published: 2025-11-04
      text: |
        In this observational study we followed 4,000 men over 60 for three years. Of the 1,000 who chose to take Velarin, 10 had a heart attack, as did 60 of the 3,000 who did not.
        Users were wealthier and smoked less. After adjustment for these factors the difference was not statistically significant. The study cannot establish cause.
        Nausea was reported by 50 users. The work was funded by the National Heart Fund; Velarin's maker supplied sales data.
    - name: medicines.gov.example
      title: Notice on Velarin
      published: 2026-01-15
      text: |
        Velarin is sold as a food supplement, and has not been assessed as a medicine. People who take blood thinners should ask a doctor before using it.
        A randomised trial is expected to begin in 2027.
  searches: [Velarin heart attack study, Velarin randomised controlled trial results, Velarin study women]
  not_found: [Results of a randomised trial of Velarin, Any study of Velarin in women]
  sentences:
    - {kind: report, sources: [1], text: "The research tracked 4,000 older men for three years, and the men decided for themselves whether to take Velarin."}
    - {kind: calculation, sources: [1], sums: ["10 / 1000 * 100", "60 / 3000 * 100"], text: "Heart attacks struck 1 percent of users and 2 percent of the others."}
    - {kind: inference, rests_on: [2], text: "On the raw figures, then, users did have half the rate."}
    - {kind: calculation, sources: [1], sums: ["60 - 10"], text: "That amounts to 50 fewer heart attacks for every 1,000 men.", wrong: The groups differ in size}
    - {kind: report, sources: [1], text: "But the users were richer and smoked less, and once that was allowed for, the gap was no longer statistically significant."}
    - {kind: inference, rests_on: [1, 5], text: "The study thus leaves open whether the supplement itself made any difference."}
    - {kind: inference, rests_on: [5], text: "This proves that Velarin has no effect on the heart.", wrong: No significance is not proof of no effect}
    - {kind: inference, rests_on: [1, 2], text: "Younger adults who take it can expect a similarly low rate.", wrong: Only older men were studied}
    - {kind: report, sources: [1], text: "Velarin's maker helped to fund the work.", wrong: It only supplied data}
    - {kind: calculation, sources: [1], sums: ["50 / 4000 * 100"], text: "Nausea affected 1.25 percent of users.", wrong: Divided by all the men}
    - {kind: calculation, sources: [1], sums: ["1000 / 4000"], text: "Users made up a quarter of the men in the study."}
    - {kind: report, sources: [2], text: "The medicines regulator tells people on blood thinners not to use it.", wrong: It tells them to ask a doctor}
    - {kind: absence, text: "We found no results from a randomised trial."}
    - {kind: absence, text: "Nor did our search bring up any study of the supplement in women."}
    - {kind: absence, sources: [1], text: "The paper does not mention any side effects.", wrong: It mentions nausea}
    - {kind: absence, text: "We found no other country that has approved Velarin.", wrong: That was not searched for}

- claim: {text: This photo shows the Lenne dam bursting last Tuesday and flooding 900 homes., date: 2026-04-11}
  rating: "false"
  sources:
    - name: photoarchive.example
      title: Spillway opened at Korva dam
      published: 2019-05-06
      text: |
        Water pours down the spillway of the Korva dam on 5 May 2019, during a planned release. Photograph by Jun Aldous.
    - name: rivers.gov.example
      title: Lenne valley flood update
      published: 2026-04-09
      text: |
        Heavy rain on Tuesday 7 April caused the River Lenne to overflow below the town of Sarn. The Lenne dam is intact and was inspected on 8 April.
        So far 64 homes in Sarn and 26 in Millbeck are known to have been flooded. Some 900 homes lost power for several hours.
        The river peaked at 4.6 metres. Its record, set in 1998, is 5.1 metres. Rainfall was 84 millimetres, and the average for all of April is 56.
  searches: [Lenne dam burst April 2026, Lenne flood injuries deaths, Lenne dam photo first posted]
  not_found: [Reports of injuries or deaths in the Lenne flood, Who first posted the photo with this caption]
  sentences:
    - {kind: report, sources: [1], text: "A photo archive published the picture in May 2019, saying that it shows a deliberate release of water at the Korva dam."}
    - {kind: inference, rests_on: [1], text: "It cannot, therefore, show anything that happened in 2026."}
    - {kind: inference, rests_on: [1], text: "Whoever shared it set out to deceive people.", wrong: A motive is invented}
    - {kind: report, sources: [2], text: "The Lenne did flood on 7 April, but the rivers authority says that its dam is undamaged."}
    - {kind: report, sources: [2], text: "The dam was inspected the day before the flood.", wrong: It was the day after}
    - {kind: calculation, sources: [2], sums: ["64 + 26"], text: "By 9 April the authority knew of 90 flooded homes."}
    - {kind: inference, rests_on: [6], text: "The final number of flooded homes will be no higher than that.", wrong: The count is provisional}
    - {kind: inference, sources: [0], rests_on: [4, 6], text: "The post thus attaches a real flood to a dam failure that the authority says did not occur, and gives a far higher count of homes."}
    - {kind: report, sources: [2], text: "Some 900 homes were without power for several days.", wrong: It was hours}
    - {kind: calculation, sources: [2], sums: ["5.1 - 4.6"], text: "The river peaked 0.5 metres above its record.", wrong: It was below}
    - {kind: calculation, sources: [2], sums: ["84 / 56"], text: "The rainfall was 1.5 times what all of April usually brings."}
    - {kind: calculation, sources: [2], sums: ["64 / (64 + 36) * 100"], text: "Sarn accounted for 64 percent of the flooded homes.", wrong: An operand is miscopied}
    - {kind: absence, text: "We were unable to establish who first posted the picture with this caption."}
    - {kind: absence, text: "We came across no reports that anyone was hurt."}
    - {kind: absence, text: "Nobody died in the flood.", wrong: Not found has become did not happen}
    - {kind: absence, sources: [1], text: "The archive does not name the photographer.", wrong: It does}

- claim: {text: "The finance minister said \"pensions will be cut\" and the budget takes 2 billion from pensioners.", claimant: Seniors First, date: 2026-10-05}
  rating: misleading
  sources:
    - name: parliament.example
      title: Official report, 1 October 2026
      published: 2026-10-02
      text: |
        The Minister of Finance (Rhea Tolland): Some say that pensions will be cut. They will not. The basic pension rises from 1,500 to 1,545 crowns a month in January.
        The winter fuel grant will end for the richest fifth of pensioners.
        Olaf Brack (opposition): That is a raid on the old.
    - name: haushaltsrat.example
      title: Stellungnahme zum Haushalt 2027
      published: 2026-10-03
      text: |
        Der unabhängige Haushaltsrat erwartet für 2027 eine Inflation von 4,0 Prozent. Der Wegfall des Heizzuschusses spart 200 Millionen Kronen im Jahr und betrifft 400.000 Rentner.
        Die Rentenausgaben steigen von 36 auf 37,8 Milliarden Kronen.
  searches: [Tolland pensions will be cut speech, budget 2027 pensioners 2 billion, Haushalt 2027 Renten]
  not_found: [A cut of 2 billion for pensioners in the budget papers]
  sentences:
    - {kind: report, sources: [1], text: "What Rhea Tolland told parliament was: “Some say that pensions will be cut. They will not.”"}
    - {kind: inference, rests_on: [1], text: "The quoted words are hers, but she was describing a view in order to reject it."}
    - {kind: report, sources: [1], text: "She added that the winter fuel grant “will be scrapped” for the richest fifth of pensioners.", wrong: The quotation is altered}
    - {kind: calculation, sources: [1], sums: ["(1545 - 1500) / 1500 * 100"], text: "The basic pension is to go up by 3 percent in January."}
    - {kind: report, sources: [2], text: "The independent budget council expects prices to rise by 4 percent in 2027."}
    - {kind: inference, rests_on: [4, 5], text: "If that forecast is right, the basic pension will buy slightly less than before."}
    - {kind: inference, rests_on: [4], text: "Every pensioner will therefore have more money coming in next year.", wrong: Some lose a grant}
    - {kind: report, sources: [2], text: "Ending the fuel grant saves 200 billion crowns a year, the council says.", wrong: It is million}
    - {kind: calculation, sources: [2], sums: ["200000000 / 400000"], text: "Those who lose the grant lose an average of 500 crowns a month.", wrong: It is a year}
    - {kind: calculation, sources: [2], sums: ["37.8 - 36"], text: "Total spending on pensions grows by 1.8 billion crowns."}
    - {kind: calculation, sources: [1], sums: ["(1545 - 1500) * 12"], text: "Over a year, the rise in the basic pension is worth 450 crowns.", wrong: The result is 540}
    - {kind: inference, rests_on: [10], text: "That growth is due to a rising number of pensioners.", wrong: A new fact}
    - {kind: absence, text: "We searched for a cut of 2 billion in the budget papers without finding one."}
    - {kind: absence, sources: [0], text: "The claim itself does not say how its figure was reached."}
    - {kind: absence, text: "We went through all of Tolland's earlier speeches and found no such remark.", wrong: No such search was made}
    - {kind: absence, sources: [1], text: "The official report records no criticism of the plan.", wrong: It records Brack's}

- claim: {text: Norvale has the highest crime rate in the country and police solve nothing there., claimant: Piet Ranner, date: 2026-08-01}
  rating: "false"
  sources:
    - name: police.gov.example
      title: Recorded crime by district, 2025
      published: 2026-03-12
      lacks: Eastmoor
      text: |
        District: Norvale | Offences: 9,000 | Residents: 300,000 | Solved: 2,700
        District: Brandt | Offences: 4,200 | Residents: 100,000 | Solved: 840
        District: Selby | Offences: 5,000 | Residents: 250,000 | Solved: 2,000
        The table lists every district that sent returns. Fraud is recorded nationally and is not included. Recording rules changed in 2025, so figures cannot be compared with earlier years.
    - name: norvaletimes.example
      title: Chief defends force
      published: 2026-03-14
      text: |
        Norvale's police chief, Dana Orr, said that she hopes to recruit up to 40 officers by next spring. Her deputy, Sam Keel, said that burglary was the force's priority.
  searches: [crime rate by district 2025, Eastmoor recorded crime 2025, Norvale crime 2026 first half]
  not_found: [Crime figures for Eastmoor, District figures for 2026]
  sentences:
    - {kind: report, sources: [1], text: "Police statistics for 2025 list 9,000 offences in Norvale, 5,000 in Selby and 4,200 in Brandt."}
    - {kind: calculation, sources: [1], sums: ["9000 / 300000 * 1000", "4200 / 100000 * 1000"], text: "For every 1,000 residents, that is 30 offences in Norvale and 42 in Brandt."}
    - {kind: inference, rests_on: [1, 2], text: "Norvale has the most offences of the three, but not the highest rate."}
    - {kind: inference, rests_on: [2], text: "Brandt is therefore the most violent district in the country.", wrong: "Offences are not violence, and a district is missing"}
    - {kind: calculation, sources: [1], sums: ["5000 / 250000 * 1000"], text: "Selby had 20 offences for every 100,000 residents.", wrong: "It is for every 1,000"}
    - {kind: calculation, sources: [1], sums: ["2700 / 9000 * 100"], text: "Police in Norvale solved 30 percent of recorded offences."}
    - {kind: inference, rests_on: [6], text: "Most offences there went unsolved, but it is wrong to say that none was solved."}
    - {kind: calculation, sources: [1], sums: ["840 / 4200 * 100"], text: "In Selby the share was 20 percent.", wrong: Those are Brandt's figures}
    - {kind: inference, rests_on: [1, 6], text: "Norvale's police are thus doing better than they used to.", wrong: There is no earlier figure}
    - {kind: report, sources: [1], text: "The totals leave out fraud, and a change in recording rules means that they cannot be set against earlier years."}
    - {kind: report, sources: [2], text: "Police chief Dana Orr said that burglary is the force's priority.", wrong: Her deputy said it}
    - {kind: report, sources: [2], text: "She hopes to recruit at least 40 officers by next spring.", wrong: It is up to 40}
    - {kind: absence, sources: [1], text: "Eastmoor is missing from the table, and we found no figures for it elsewhere."}
    - {kind: absence, text: "We did not find district figures for 2026."}
    - {kind: absence, sources: [1], text: "No offences were recorded in Eastmoor in 2025.", wrong: It sent no returns}
    - {kind: absence, text: "We searched victim surveys and found none that covers Norvale.", wrong: No such search was made}
