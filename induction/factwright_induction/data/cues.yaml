# The phrases by which the local reasoner knows an action, as regular expressions over lower-case text. Each must begin
# a word. An article is read with its own language's phrases and the English ones, since tools keep their names.
# Three entries are no actions: `conclusion` marks a sentence that settles something, and `image` and `video` mark a
# claim about one.

en:
  image: 'photo|picture(?:s|d)?\b|images?\b|screen ?shot|snapshot|selfie|pic\b|visuals\b|snap\b'
  video: 'video|footage|clips?\b|gif\b'
  conclusion: 'however|in fact|actually|in reality|in truth|no evidence|confirm|turn(?:s|ed) out|reveal|we found|but\b'
  reverse_image_search: >-
    reverse[- ](?:image|video|search)|image search|tineye|yandex|google lens|invid\b|key ?frames
    |(?:photo\w*|picture|image|video|footage|clip)s? (?:\w+ ){0,3}(?:taken|filmed|shot|captured|recorded|uploaded|snapped)
    |(?:photo\w*|picture|image|video|footage|clip)s? (?:actually |really )?(?:dates?|originat\w+|comes? from|is real|is genuine|is authentic)
    |(?:same|original|earliest|full) (?:photo|picture|image|video|footage|clip)|actually (?:shows|depicts)|photographer
    |getty images|stock (?:photo|image)|miscaption|original caption
  visual_analysis: >-
    photoshop|doctored|digitally|manipulat|altered|superimposed|composite|cgi\b|computer[- ]generated|ai[- ]generated
    |deep ?fake|(?:visual|special) effects|edited|unedited|digital art|spliced|forensic|watermark|sculpture|staged
  geolocation: 'geolocat|street ?view|google (?:maps|earth)|satellite imag|landmarks?\b|(?:street|shop|road) signs?\b'
  metadata_analysis: 'metadata|exif|content credentials|c2pa|synthid'
  scene_identification: 'licen[cs]e plates?|number plates?|insignia|uniforms? (?:worn|seen|match)|facial recognition|visual clues?'
  document_analysis: >-
    (?:fake|fabricated|forged|doctored) (?:tweet|post|letter|memo|document|screenshot|notice|headline|account)|letterhead|forgery
    |(?:impost[eo]r|impersonat\w+) account|tweet generator|(?:font|formatting|typos) (?:\w+ ){0,3}(?:differ|match|inconsistent)
  claim_sourcing: >-
    (?:pointed|referred|directed) us to|sent us (?:a|an|the|links?|several)|asked (?:\w+ ){0,4}for (?:evidence|backup|a source)
    |(?:was|were) (?:referring to|relying on|citing)|(?:claim|figure|number|statistic) (?:\w+ ){0,2}(?:stems|comes|came) from
  prior_fact_check: 'we(?:.ve| have)? (?:previously|already) (?:rated|checked|fact-checked|debunked)|(?:other|fellow) fact[- ]checkers|debunked by'
  translation_check: 'mistranslat|translat(?:es|ed) (?:to|as)|(?:the|a|an) (?:\w+ )?translation|subtitles'
  direct_test: 'we (?:also )?(?:tried|tested|visited)|when we (?:followed|clicked|typed|entered)|our (?:own )?test'
  timeline_check: 'anachronis|(?:years|decades) (?:before|after) (?:\w+ ){1,3}(?:was born|died|death|was invented)'
  absence_search: >-
    (?:found|find|finding|turned up|yielded) (?:no|nothing)\b|(?:could not|couldn.t|unable to) (?:find|locate)
    |no (?:record|mention|trace) of|(?:does not|doesn.t|did not|didn.t) appear (?:on|in|anywhere)
  track_record_review: 'voting record|voted (?:for|against|no|yes|to)\b|co-?sponsored|(?:past|previous|earlier) (?:statements|comments|positions?)'
  reference_lookup: 'biograph|encyclop|historical (?:record|society|account)|national archives|library of congress|dictionary'
  figure_comparison: 'rank(?:s|ed|ing)\b|by comparison|(?:second|third|fourth|fifth)[- ](?:highest|lowest|largest)|national average'
  definition_check: 'apples (?:to|and) oranges|apples[- ]to[- ]apples|margin of error|depends on (?:how|what|which)|double[- ]count|(?:is|are) defined as|undercount'
  official_guidance: '(?:cdc|fda|who|nhs|agency|organization|regulator) (?:\w+ )?(?:recommends|advises|warns)|guidance (?:from|says|states)|guidelines'
  source_lookup: >-
    satir|parody|disclaimer|fake news (?:web ?)?(?:site|outlet|article|story|purveyor|publi|blog|gener)|hoax (?:news|site|web)
    |(?:humor|prank|spoof|clickbait|imposter|disreputable|unreliable|dubious) (?:\w+ )?(?:web ?)?(?:site|blog|outlet)
    |entertainment purposes|(?:work|piece) of fiction|fictional|about (?:us|page)|domain (?:name|was registered)|whois
    |(?:just|more|merely|is|was) fake news|(?:survey|coupon|phishing|sweepstakes) scam|scammers|like[- ]farming|april fool
  date_verification: >-
    (?:circulat\w+|online|around|dates? back|been shared) (?:\w+ ){0,3}(?:since|for (?:many |several )?years)|resurfac|recirculat
    |recycled|(?:old|long-running|years-old) (?:hoax|rumor|rumour|story|news)|urban legend|(?:earliest|earlier|previous|older) (?:\w+ )?(?:version|iteration|instance|appearance)
    |as (?:early|far back) as|wayback machine|(?:similar|identical) (?:hoax|rumor|rumour|claim|warning)|outdated|out of date
  social_media_search: >-
    (?:official|verified|his|her|their) (?:twitter|facebook|instagram|social media) (?:account|page|feed|timeline|handle)
    |deleted (?:tweet|post)|since[- ]deleted|politwoops|crowdtangle|advanced search|took to (?:twitter|facebook)|tweeted
  quote_verification: >-
    transcript|(?:never|did not|didn.t) (?:actually )?(?:say|said|utter|wr[io]te|tweet)|misattribut|misquot|paraphras|uttered
    |(?:quote|quotation|remark|words|passage)s? (?:\w+ ){0,2}(?:originat|comes? from|came from|appear|attributed|taken from)
    |(?:no record|no evidence|no source) (?:\w+ ){0,5}(?:said|saying|quote)|(?:in|during) (?:an?|the|his|her) (?:\w+ ){0,3}interview
    |(?:his|her|the|full) (?:speech|remarks)|exact words|actually said
  context_check: >-
    out of context|(?:full|missing|proper|original|larger|important|additional|needs|in) context|misrepresent|cherry[- ]?pick
    |(?:leaves?|left) out|omit|misconstru|misinterpret|distort|selectively
  source_contact: >-
    we (?:also )?(?:contacted|reached out|asked|called|spoke|emailed|e-mailed)|told us\b|confirmed to|spokes(?:man|woman|person)
    |(?:a|company|the) representative (?:for|of|from|said|told)|(?:in|via|by) (?:an )?e-?mail|(?:issued|released|in|provided) a (?:\w+ )?statement
    |press release|police (?:\w+ )?(?:said|told|confirmed|chief)|sheriff.s office|denied (?:the|that)|request for comment
  news_search: >-
    (?:no|any) (?:\w+ ){0,2}(?:news (?:reports|coverage|outlets|stories|accounts)|credible (?:reports|sources))|(?:news|media|press) (?:reports|coverage|accounts)
    |(?:local|credible|reputable|legitimate|mainstream) (?:news|media|outlet|paper)|(?:times|post|news|press|tribune|reuters|cnn|bbc) (?:report|not|wr)
    |as reported|nexis|keyword search|google search|we searched|newspaper|station \w+ report
  official_records: >-
    (?:court|public|police|voting|county|state|property|tax|official|congressional) (?:records?|documents?|filings?|reports?)|statute
    |(?:text|language|section|provisions?) of the (?:bill|law|act|order|ordinance)|the (?:bill|legislation|law|ordinance|resolution|amendment) (?:\w+ )?(?:would|does|states|says|requires|allows|passed|was)
    |(?:house|senate|assembly) bill|h\.r\. ?\d|executive order|u\.s\. code|federal (?:law|register|court|judge)|state law|supreme court
    |affidavit|indictment|lawsuit|(?:judge|court) ruled|roll call|signed into law|freedom of information|regulations?\b|hansard|gazette
  data_analysis: >-
    statistic|census|data (?:from|show|for|on|collected)|(?:latest|recent|official|federal|available|government|the) (?:data|figures|numbers)\b
    |per capita|per 100,000|adjust\w+ for inflation|percentage points?|calculat|the math|methodolog|estimates?\b|polls? (?:\w+ )?(?:found|show)|median\b
  research_review: >-
    peer[- ]review|meta-analys|clinical trial|systematic review|(?:study|paper|research|review) (?:\w+ )?(?:published|found|conclu|show|suggest)
    |studies\b|scientific (?:evidence|literature|consensus|stud|research)|researchers|journal of|the journal\b|placebo|scientists
  expert_consultation: >-
    professor|experts?\b|specialist|historian|economist|epidemiologist|virologist|biologist|physician|senior fellow|lecturer|meteorologist

es:
  image: 'foto|imagen|imágenes|captura'
  video: 'v[ií]deo|grabación'
  conclusion: 'sin embargo|en realidad|de hecho|confirm|no hay (?:pruebas|evidencia)'
  reverse_image_search: 'búsqueda inversa|(?:fue|fueron) (?:tomad|grabad|captad)|(?:foto|fotografía|imagen|v[ií]deo) original|fotogramas'
  visual_analysis: 'montaje|manipulad|editad|alterad|generad\w+ (?:con|por) (?:ia|inteligencia)'
  geolocation: 'geolocaliz'
  metadata_analysis: 'metadatos'
  source_lookup: 'sátira|satíric|parodia|página de humor|estafa|timo\b'
  date_verification: 'circula desde|vuelve a circular|ya circul|es antigu'
  social_media_search: 'cuenta (?:oficial|verificada)|sus redes sociales'
  quote_verification: 'transcripción|(?:nunca|no) (?:dijo|ha dicho)|su discurso|no hay (?:rastro|registro) de (?:la frase|que)'
  context_check: '(?:fuera|sacad\w+) de contexto|descontextualiz'
  source_contact: 'portavoz|vocer[oa]|comunicado|desmin?ti|desmiente|consultad[oa] por|(?:hemos )?contact(?:ado|amos|ó)'
  news_search: 'ningún medio|medios (?:locales|de comunicación)|palabras clave'
  official_records: 'boletín oficial|decreto|sentencia|la ley\b|expediente'
  data_analysis: 'estadístic|censo|datos (?:oficiales|del?\b)'
  research_review: 'un estudio|estudios\b|ensayos? clínico|evidencia científica'
  expert_consultation: 'expert[oa]|catedrátic|profesor|especialista'

pt:
  image: 'foto|imagem|imagens|print\b'
  video: 'vídeo|gravação'
  conclusion: 'na verdade|no entanto|porém|confirm|não há (?:provas|evidência)'
  reverse_image_search: 'busca reversa|pesquisa (?:reversa|inversa)|(?:foi|foram) (?:tirad|gravad|registrad|filmad)|(?:foto|imagem|vídeo|gravação) original'
  visual_analysis: 'montagem|manipulad|editad|adulterad|gerad\w+ por (?:ia|inteligência)'
  geolocation: 'geolocaliz'
  metadata_analysis: 'metadados'
  source_lookup: 'sátira|satíric|paródia|(?:site|página|perfil) de humor|golpe virtual'
  date_verification: 'circula desde|volt(?:a|ou) a circular|já circul|é antig'
  social_media_search: '(?:conta|perfil) (?:oficial|verificad)'
  quote_verification: 'transcrição|(?:nunca|não|jamais) disse|frase atribuída|discurso'
  context_check: '(?:fora|tirad\w+) de contexto|descontextualiz'
  source_contact: 'assessoria|em nota|porta-voz|procurad[oa] pel|por e-mail|desmenti'
  news_search: 'nenhuma (?:notícia|reportagem)|reportage[mn]|imprensa local'
  official_records: 'diário oficial|decreto|lei nº|projeto de lei|legislação|decisão judicial'
  data_analysis: 'estatístic|censo|dados (?:oficiais|d[oa]\b)|ibge'
  research_review: 'um estudo|estudos\b|ensaios? clínico|(?:evidência|comprovação) científica'
  expert_consultation: 'especialista|professor|pesquisador|infectologista'

fr:
  image: 'photo|image|cliché|capture d'
  video: 'vidéo|séquence'
  conclusion: 'en réalité|en fait|cependant|pourtant|confirm|aucune preuve'
  reverse_image_search: 'recherche (?:d.images? )?inversée|(?:a|ont) été (?:prise|filmée|tournée)|(?:photo|image|vidéo) (?:originale|d.origine)'
  visual_analysis: 'photomontage|montage|retouché|truqué|généré\w* par (?:l.)?(?:ia|intelligence)'
  geolocation: 'géolocalis'
  metadata_analysis: 'métadonnées'
  source_lookup: 'satiri|parodi|canular|arnaque'
  date_verification: 'circule depuis|refait surface|déjà circulé'
  social_media_search: 'compte (?:officiel|certifié)'
  quote_verification: 'retranscription|jamais (?:dit|tenu|prononcé)|son discours|citation'
  context_check: 'hors (?:de son )?contexte|sorti\w* de (?:son|leur) contexte|décontextualis'
  source_contact: 'contactée? par|porte-parole|communiqué|démenti'
  news_search: 'aucun média|presse locale|mots-clés'
  official_records: 'journal officiel|décret|projet de loi|la loi\b|jugement'
  data_analysis: 'statistique|recensement|insee|selon les (?:données|chiffres)'
  research_review: 'une étude|études\b|essais? clinique|preuve scientifique'
  expert_consultation: 'professeur|chercheu|spécialiste'

de:
  image: 'foto|bild(?:er)?\b|aufnahme'
  video: 'video'
  conclusion: 'tatsächlich|jedoch|in wirklichkeit|bestätig|keine belege'
  reverse_image_search: '(?:bilder-?)?rückwärtssuche|aufgenommen|original(?:foto|bild|video)'
  visual_analysis: 'manipuliert|bearbeitet|(?:foto)?montage|ki-generiert'
  geolocation: 'geolokalis|satellitenbild'
  metadata_analysis: 'metadaten'
  source_lookup: 'satire|parodie|impressum|betrugsmasche'
  date_verification: 'kursiert (?:bereits |schon )?seit|kettenbrief|veraltet'
  social_media_search: '(?:offiziellen|verifizierten) (?:account|konto|profil)'
  quote_verification: 'wortlaut|transkript|zitat|nie gesagt'
  context_check: 'aus dem (?:kontext|zusammenhang)|fehlende[rn]? kontext'
  source_contact: 'auf (?:nach|an)frage|(?:presse)?sprecher|pressemitteilung|dementier'
  news_search: 'medienbericht|stichwortsuche'
  official_records: 'gesetz|verordnung|urteil|drucksache'
  data_analysis: 'statisti|daten des|zahlen des'
  research_review: 'studie|fachzeitschrift|wissenschaftliche'
  expert_consultation: 'professor|expert(?:e|in)|forscher'

id:
  image: 'foto|gambar|tangkapan layar'
  video: 'video|rekaman'
  conclusion: 'faktanya|ternyata|namun|sebenarnya'
  reverse_image_search: 'pencarian gambar|(?:foto|video|gambar) (?:asli|yang sama|identik)'
  visual_analysis: 'suntingan|editan|disunting|dimanipulasi|rekayasa'
  source_lookup: 'satire|parodi|penipuan|situs abal'
  date_verification: 'hoaks lama|kembali beredar|pernah beredar'
  social_media_search: 'akun (?:\w+ )?resmi'
  quote_verification: 'tidak pernah (?:mengatakan|menyatakan)|pidato'
  context_check: 'konteks yang salah'
  source_contact: 'dikonfirmasi|dihubungi|juru bicara|humas|membantah|klarifikasi'
  news_search: 'dilansir|dikutip dari|penelusuran'
  official_records: 'undang-undang|peraturan|putusan'
  data_analysis: 'statistik|berdasarkan data'
  research_review: 'penelitian|jurnal\b'
  expert_consultation: 'pakar|ahli\b|profesor'

tr:
  image: 'fotoğraf|görsel'
  video: 'video|görüntü'
  conclusion: 'aslında|ancak|doğru değil'
  reverse_image_search: 'tersine görsel|çekilmiş|çekildiği|(?:fotoğrafın|videonun) orijinali'
  visual_analysis: 'montaj|dijital (?:olarak|müdahale)|yapay zek'
  source_lookup: 'parodi|mizah sitesi|dolandırıcı'
  date_verification: 'yıllardır|yeniden (?:gündem|dolaşım)|güncel değil'
  social_media_search: 'resmi (?:\w+ )?hesab'
  quote_verification: 'konuşmasında|böyle bir (?:söz|ifade)'
  context_check: 'bağlamından'
  source_contact: 'ulaştığı|iletişime geç|sözcüsü|yalanla'
  news_search: 'haberine göre|anahtar kelime'
  official_records: 'resmi gazete|kanun|yönetmeli'
  data_analysis: 'istatistik|verilerine göre'
  research_review: 'araştırmaya göre|bilimsel'
  expert_consultation: 'uzman|prof\. dr'

ru:
  image: 'фото|снимок|изображени|скриншот'
  video: 'видео|ролик'
  conclusion: 'на самом деле|однако|подтверд'
  reverse_image_search: 'обратн\w+ поиск|поиск по (?:картинк|изображени)|был[оа]? (?:снят|сделан)'
  visual_analysis: 'фотошоп|монтаж|отредактирован|сгенерирован'
  source_lookup: 'сатири|пароди|мошенни'
  date_verification: 'уже распространял|не перв\w+ год'
  social_media_search: 'официальн\w+ (?:аккаунт|страниц)'
  quote_verification: 'стенограмм|не говорил|цитат'
  context_check: 'из контекста'
  source_contact: 'пресс-служб|опроверг|в ответ на запрос'
  news_search: 'сми\b'
  official_records: 'закон|постановлени|кодекс'
  data_analysis: 'статисти|по данным'
  research_review: 'исследовани|клиническ'
  expert_consultation: 'эксперт|профессор'

ar:
  image: 'صورة|صور'
  video: 'فيديو|مقطع'
  conclusion: 'في الحقيقة|تبين|إلا أن'
  reverse_image_search: 'البحث العكسي|بحث عكسي|التقطت|الصورة الأصلية|(?:الفيديو|المقطع) الأصلي'
  visual_analysis: 'مفبرك|معدلة|فوتوشوب|مركب|الذكاء الاصطناعي'
  source_lookup: 'ساخر|احتيال'
  date_verification: 'قديم|يعود (?:إلى|لعام)'
  social_media_search: '(?:الحساب|حسابه|الصفحة|صفحته) الرسمي'
  quote_verification: 'لم (?:يصرح|يقل)'
  context_check: 'سياقه|مجتزأ'
  source_contact: 'تواصل (?:فريق|مع)|المتحدث|نفت|نفى'
  news_search: 'وسائل (?:ال)?إعلام|الكلمات المفتاحية'
  official_records: 'قانون|الجريدة الرسمية'
  data_analysis: 'إحصا|بيانات'
  research_review: 'دراسة|دراسات|دليل علمي'
  expert_consultation: 'خبير|أستاذ|خبراء'

hi:
  image: 'तस्वीर|फोटो|फ़ोटो|स्क्रीनशॉट'
  video: 'वीडियो'
  conclusion: 'दरअसल|असल में|पुष्टि|पता चला'
  reverse_image_search: 'रिवर्स (?:इमेज|सर्च)|की-?फ़?्रेम|असली (?:तस्वीर|वीडियो)'
  visual_analysis: 'एडिट|फोटोशॉप|छेड़छाड़|मॉर्फ'
  source_lookup: 'व्यंग्य|पैरोडी|फर्जी वेबसाइट'
  date_verification: 'पुरान[ाी]|पहले भी वायरल'
  social_media_search: '(?:ट्विटर|आधिकारिक) (?:हैंडल|अकाउंट)'
  quote_verification: 'भाषण|ऐसा कोई बयान'
  context_check: 'संदर्भ से'
  source_contact: 'संपर्क किया|प्रवक्ता|से बात की|खंडन'
  news_search: '(?:न्यूज़?|मीडिया) रिपोर्ट|कीवर्ड'
  official_records: 'अधिसूचना|कानून|अदालत'
  data_analysis: 'आंकड़|जनगणना'
  research_review: 'अध्ययन|शोध'
  expert_consultation: 'विशेषज्ञ|प्रोफेसर'

zh:
  image: '照片|[圖图]片|截[圖图]'
  video: '影片|视频|視頻'
  conclusion: '事[實实]上|[實实][際际]上|其[實实]|[證证][實实]'
  reverse_image_search: '以[圖图]搜[圖图]|反搜|反向搜|原始(?:影片|照片|视频|[圖图]片)|拍[攝摄][於于]'
  visual_analysis: '後製|后期|合成|特效|[變变]造|修[圖图]'
  source_lookup: '[諷讽]刺|[內内]容[農农][場场]|[詐诈][騙骗]|[釣钓][魚鱼]'
  date_verification: '[舊旧][聞闻]|早在|再度流[傳传]|[過过]期'
  social_media_search: '官方(?:臉書|微博|[帳账][號号])'
  quote_verification: '逐字稿|[並并]未[說说][過过]|原[話话]'
  context_check: '[斷断]章取[義义]'
  source_contact: '致[電电]|[發发]言人|澄清|[闢辟][謠谣]'
  news_search: '[報报][導道]'
  official_records: '法[規规]|[條条]例|判[決决]'
  data_analysis: '[統统][計计]|[數数][據据]'
  research_review: '研究(?:[顯显]示|指出)|[論论]文|期刊'
  expert_consultation: '[專专]家|教授|[醫医][師师]|[營营][養养][師师]'
