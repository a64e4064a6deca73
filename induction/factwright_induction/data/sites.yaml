# What kind of source a site is. A domain covers its subdomains. Government and university endings are known by rule.
# Archives, link shorteners and picture hosts only pass on what others made, so they are left out.
left_out: [archive.is, archive.ph, archive.today, archive.fo, archive.li, archive.md, archive.vn, archive.org,
  perma.cc, ghostarchive.org, webcitation.org, donotlink.com, donotlink.it, webcache.googleusercontent.com,
  t.co, bit.ly, goo.gl, tinyurl.com, ow.ly, buff.ly, dlvr.it, fb.me,
  imgur.com, twimg.com, i.redd.it, preview.redd.it, fbcdn.net, cdninstagram.com, photobucket.com, imageshack.com,
  tinypic.com, postimg.cc, ibb.co, giphy.com, gfycat.com, gyazo.com, prnt.sc]
kinds:
  social_post: [twitter.com, x.com, facebook.com, fb.watch, instagram.com, tiktok.com, reddit.com, threads.net,
    bsky.app, t.me, vk.com, weibo.com, whatsapp.com, linkedin.com, tumblr.com, pinterest.com]
  image_search: [tineye.com, images.google.com, lens.google.com, invid-project.eu, fotoforensics.com]
  original_media: [gettyimages.com, gettyimages.co.uk, flickr.com, alamy.com, shutterstock.com, istockphoto.com,
    apimages.com, pictures.reuters.com, afpforum.com, commons.wikimedia.org, deviantart.com]
  map: [maps.google.com, earth.google.com, openstreetmap.org, mapillary.com]
  transcript: [c-span.org, rev.com, factba.se, presidency.ucsb.edu, quoteinvestigator.com, wikiquote.org,
    transcripts.cnn.com, hansard.parliament.uk, books.google.com]
  recording: [youtube.com, youtu.be, vimeo.com, dailymotion.com]
  research: [ncbi.nlm.nih.gov, doi.org, sciencedirect.com, nature.com, wiley.com, springer.com, plos.org, bmj.com,
    thelancet.com, nejm.org, jamanetwork.com, sciencemag.org, science.org, pnas.org, oup.com, tandfonline.com,
    sagepub.com, jstor.org, arxiv.org, medrxiv.org, biorxiv.org, researchgate.net, cochranelibrary.com, scielo.br]
  statistics: [bls.gov, census.gov, bea.gov, cbo.gov, stlouisfed.org, ons.gov.uk, abs.gov.au, destatis.de, insee.fr,
    ibge.gov.br, ine.es, data.worldbank.org, data.oecd.org, ourworldindata.org, statista.com, pewresearch.org,
    gallup.com, worldometers.info]
  official_record: [law.cornell.edu, govtrack.us, justia.com, findlaw.com, courtlistener.com, documentcloud.org]
  reference: [wikipedia.org, britannica.com, imdb.com, rationalwiki.org, merriam-webster.com, biography.com,
    history.com, knowyourmeme.com]
  news_report: [apnews.com, ap.org, reuters.com, afp.com, upi.com, bbc.com, bbc.co.uk, cnn.com, nytimes.com,
    washingtonpost.com, wsj.com, theguardian.com, npr.org, pbs.org, politico.com, usatoday.com, latimes.com,
    bloomberg.com, ft.com, time.com, forbes.com, cnbc.com, thehill.com, theatlantic.com, newyorker.com,
    huffingtonpost.com, huffpost.com, independent.co.uk, aljazeera.com, abc.net.au, cbc.ca, dw.com, spiegel.de,
    lemonde.fr, elpais.com, globo.com, uol.com.br, thehindu.com, ndtv.com, kompas.com, cna.com.tw]

# How articles name a source. These stand in for links where an archive has kept only the text.
names:
  apnews.com: [Associated Press]
  reuters.com: [Reuters]
  bbc.com: [BBC]
  cnn.com: [CNN]
  nytimes.com: [New York Times]
  washingtonpost.com: [Washington Post]
  wsj.com: [Wall Street Journal]
  usatoday.com: [USA Today, USA TODAY]
  latimes.com: [Los Angeles Times]
  theguardian.com: [The Guardian, the Guardian]
  politico.com: [Politico]
  npr.org: [NPR]
  foxnews.com: [Fox News]
  nbcnews.com: [NBC News]
  cbsnews.com: [CBS News]
  c-span.org: [C-SPAN]
  gettyimages.com: [Getty Images]
  who.int: [World Health Organization, World Health Organisation, OMS]
  worldbank.org: [World Bank]
  imf.org: [International Monetary Fund]
  oecd.org: [OECD]
  cdc.gov: [Centers for Disease Control, CDC]
  fda.gov: [Food and Drug Administration, FDA]
  nih.gov: [National Institutes of Health]
  nasa.gov: [NASA]
  epa.gov: [Environmental Protection Agency]
  bls.gov: [Bureau of Labor Statistics]
  census.gov: [Census Bureau]
  cbo.gov: [Congressional Budget Office]
  gao.gov: [Government Accountability Office]
  fec.gov: [Federal Election Commission]
  irs.gov: [Internal Revenue Service]
  pewresearch.org: [Pew Research]
  kff.org: [Kaiser Family Foundation]
  ons.gov.uk: [Office for National Statistics]
  abs.gov.au: [Australian Bureau of Statistics]
