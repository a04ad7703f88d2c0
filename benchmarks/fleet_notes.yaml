# A coding agent's notes on an invented bus company's app. Model-written and model-labelled.

# name: [age in days, importance, content]
notes:
  flutter: [230, 8, "We went with Flutter rather than two native apps because there are only three mobile developers."]
  serviceday: [142, 9, "A service day runs until 04:00, so a night bus leaving at half past one is written 25:30:00 and belongs to the previous date."]
  stopkey: [118, 8, "Join stops on atco_code, never on name. There are eleven called Church Lane."]
  lonlat: [83, 6, "geo_utils takes longitude first. Swap the two and every shelter ends up in the Indian Ocean."]
  offline: [126, 9, "Tickets are signed with Ed25519 and the validator holds the public key, so boarding needs no network."]
  screenshot: [97, 7, "The QR code redraws every ten seconds over a moving colour band, which makes a screenshot useless to a friend."]
  keystore: [171, 9, "The Android upload keystore is in the Mobile Release collection in Bitwarden. Only Ines and Tobias can open it."]
  rollout: [64, 7, "Store releases go to 5% of riders for two days, then 25%, then everyone. Halt if crash-free sessions fall under 99.5%."]
  forceupdate: [53, 7, "Raising min_build in remote config shows a blocking screen that sends anyone on an earlier build to the store."]
  rejection: [36, 6, "Apple turned down 4.2 because the location permission text did not say what we use the position for."]
  battery: [11, 7, "Spent most of the day with a borrowed Pixel and a cold sandwich. Suspected the animations, then the widget. It turned out the get-off alert kept high-accuracy GPS running after the journey ended, eating 18% of the charge an hour. It now stops at the final stop. Must give the Pixel back."]
  xiaomi: [47, 4, "MIUI kills our background service, so departure reminders never fire on Xiaomi handsets unless autostart is allowed."]
  talkback: [109, 8, "Every screen must work with TalkBack and VoiceOver at 200% text size; the council contract requires it."]
  welsh: [134, 7, "All rider-facing text ships in Welsh and English at the same time. Send new ARB strings to Carys."]
  codegen: [72, 4, "After editing a freezed model, run dart run build_runner build or the .g.dart files go stale."]
  goldens: [29, 4, "Golden tests only match on Linux because macOS smooths fonts differently. Regenerate them in the container."]
  simulator: [58, 5, "tools/ghostride replays a recorded Tuesday of vehicle positions against localhost; --speed 10 hurries it along."]
  testcard: [44, 3, "In the sandbox, pay with 4000 0077 0000 0012, any future expiry and security code 737."]
  deeplink: [67, 4, "Posters at shelters carry /s/<code> links, which open that stop's departure board. They are printed, so the path can never change."]
  ghost: [23, 7, "Cancelled trips kept counting down on the board because we fell back to the schedule whenever tracking was absent. We now check the control room's cancellation list first."]
  tunnel: [88, 5, "Vehicles lose their fix in the Harbour Tunnel for about 90 seconds; we slide the marker along the route at its last speed."]
  dedupe: [76, 8, "Validators resend their whole buffer after reconnecting, so taps are made unique on device_id plus sequence number."]
  late: [61, 6, "Rural vehicles upload only when back on depot wifi, so a day's boarding totals are not final for 72 hours."]
  backfill: [39, 6, "To recompute past dates, run fleetctl replay --from --to, one week at a time and oldest first."]
  clocks: [66, 7, "On the October Sunday when summer time ended, the 01:30 job ran twice and doubled revenue. Cron entries are now in UTC."]
  ontime: [152, 8, "A departure counts as punctual from one minute early to five minutes late, measured at timing points only."]
  regulator: [101, 8, "The transport authority gets our mileage and reliability return by the fifth working day of each month, as CSV over SFTP."]
  union: [163, 10, "Under the union agreement, speed and harsh braking figures may never be shown per named driver. Aggregate to depot level."]
  pseudonym: [113, 9, "Smartcard numbers are replaced with a keyed HMAC at ingestion; analysts never see the real ones."]
  zeros: [31, 5, "pandas read route 007 as the integer 7 and merged it with the town service. Always pass dtype=str for route codes."]
  encoding: [92, 4, "The scheduling office's export is Windows-1252 with semicolons. Reading it as UTF-8 garbles the accented place names."]
  bill: [19, 6, "Catch-up with Tobias, mostly about his allotment and the car park. Then we opened the spend report: one wallboard in the control room rescanned the entire positions table every minute, 2,300 pounds last month. Gave it a date filter. He is bringing in courgettes."]
  layers: [122, 5, "dbt models are prefixed stg_ for cleaned sources, int_ for joins and mart_ for anything people query."]
  apc: [55, 6, "The infrared door counters miss about 8% of people on double-deckers, so loads are multiplied by 1.087."]
  crowding: [42, 4, "The app shows one figure under 40% of seats taken, two up to 85% and three above that."]
  alighting: [79, 6, "Riders do not tap off. We infer where they left the bus from where they next board that day."]
  concession: [138, 7, "Over-60s passes are valid from 09:30 on weekdays and all day at weekends."]
  transfer: [104, 6, "A second boarding within 60 minutes of the first is not charged."]
  refund: [49, 6, "Support can return the money for a ticket that was never activated; anything over 40 pounds needs Oona's approval."]
  newphone: [86, 5, "A season pass is bound to one handset and can be moved to another twice a year."]
  school: [69, 5, "Routes 900 to 949 are for pupils only and are deliberately filtered out of public journey results."]
  holidays: [128, 6, "Bank holidays use the Sunday timetable through calendar_dates.txt. Nothing runs on 25 December."]
  diversion: [34, 5, "Controllers publish roadworks and closures themselves in the Beacon console; riders see the notice within a minute, no release needed."]
  loop: [26, 5, "The 14 is circular and calls at the bus station twice, which broke arrival matching. Key on stop_sequence as well."]
  electric: [17, 5, "State of charge for the electric fleet comes from the manufacturer's portal, pulled every quarter of an hour into ev_soc."]
  signs: [147, 6, "The roadside LED displays fit 16 ASCII characters per destination and silently cut off the rest."]
  stale: [51, 7, "If no vehicle has reported for three minutes between 05:00 and midnight, the duty engineer is paged."]
  incident: [7, 8, "Nobody could buy a ticket for 55 minutes in Monday's morning peak: an unrotated audit log filled the disk on the fares server."]
  freeze: [116, 8, "Nothing ships in the first two weeks of September, when students buy their annual passes."]
  fareowner: [94, 5, "Hamid looks after the fares engine and wants to see every change to it before merge."]
  ines: [107, 3, "Ines would rather get a written summary than a call, and does not read messages before ten."]
  depotvisit: [5, 3, "Went out to Eastfield with Hamid, rained the whole way, saw the new wash bay. Worth knowing for next time: you can't go into the yard without a hi-vis vest and signing in at the gatehouse. The canteen does a decent bacon roll."]
  appsize: [74, 5, "Keep the download under 35 MB; many riders are on pay-as-you-go data. The build fails above it."]
  opendata: [99, 4, "Outside developers can take our live feed for nothing under CC BY 4.0 after registering an email address."]
  sunset: [13, 7, "The mobile carrier shuts down 3G on 30 June, and 46 older vehicles still need new modems."]
  walk: [81, 4, "The planner assumes people go on foot at 1.2 metres a second and never more than 800 metres to a stop."]
  maps0: [215, 6, "The map in the app is drawn with the Google Maps SDK."]
  maps1: [124, 6, "Swapped the map over to Mapbox after the price rise."]
  maps: [24, 5, "MapLibre with our own tiles from here on; no licence fee."]
  sched0: [188, 7, "Nightly pipeline jobs are scheduled by Airflow, from the dags folder."]
  sched: [37, 6, "Dagster has taken over the lot. Definitions are in orchestration/."]
  warehouse0: [240, 8, "The analytics warehouse is a Redshift cluster in Ireland."]
  warehouse: [90, 7, "Finished the move to BigQuery and deleted the cluster."]
  ping0: [205, 6, "Each bus reports its position every 30 seconds."]
  ping1: [111, 6, "Each bus reports its position every 15 seconds."]
  ping: [16, 5, "The new tracker firmware brings that down to five."]
  cap0: [176, 8, "The daily fare cap for adults is 4.80 pounds."]
  cap: [9, 5, "The board approved 5.40, in force since Sunday."]
  pay0: [198, 8, "Card payments in the app are processed by Worldpay."]
  pay: [56, 8, "Adyen won the tender and now handles every purchase."]
  signin0: [184, 7, "Riders sign in with an email address and a password."]
  signin: [45, 7, "It's a six-digit code by text message now, nothing to remember."]
  state0: [210, 5, "State management in the app uses BLoC, one per screen."]
  state: [70, 5, "Write new features with Riverpod providers."]
  android0: [225, 5, "The minimum supported Android version is 6."]
  android1: [131, 5, "The minimum supported Android version is 8."]
  android: [21, 5, "Raised the minimum Android version to 10 (API 29)."]
  eta0: [167, 7, "Arrival predictions add the bus's current delay to the timetabled time."]
  eta: [32, 7, "A LightGBM model trained on twelve weeks of running times does it now; average error fell from 140 s to 65 s."]
  retain0: [158, 8, "Raw GPS traces are kept for two years."]
  retain: [28, 8, "The data protection officer cut it to 90 days."]
  beta0: [173, 4, "Beta builds reach testers through App Center."]
  beta: [62, 4, "Beta builds now go out on TestFlight and the Play internal track."]
  bi0: [193, 5, "Managers read the ridership dashboards in Tableau."]
  bi: [40, 4, "Rebuilt them all in Metabase and let the licences lapse."]
  broker0: [182, 7, "Vehicle telemetry is streamed through Kafka, on the avl.raw topic."]
  broker: [48, 6, "Pub/Sub carries it these days; we were tired of nursing brokers."]
  timetable0: [169, 6, "New timetables arrive as a zip that the scheduling office emails on Wednesdays."]
  timetable: [14, 6, "No more attachments: they drop it in the gs://sched-inbox bucket and the import starts by itself."]
  contact0: [149, 4, "Our contact at the ticket machine supplier is Graham Pell."]
  contact: [6, 3, "Graham has retired. Yasmin Okoro has the account."]
  activate0: [144, 6, "A single ticket expires 90 minutes after it is activated."]
  activate: [3, 4, "Stretched to two hours after complaints from the villages."]
  planner0: [178, 6, "Journey planning calls the hosted HERE Transit API."]
  planner: [59, 6, "We run our own OpenTripPlanner for journey planning now."]
  cadence0: [156, 4, "We release the app every second Tuesday."]
  cadence: [20, 4, "The train leaves weekly now, cut on Monday at noon."]
  crash0: [202, 5, "App crashes are collected in Bugsnag."]
  crash: [77, 5, "Crashlytics instead, since it comes free with Firebase."]
  chat01: [0.02, 3, "Nudged the recentre button on the map up a few pixels. Looks better."]
  chat02: [0.04, 2, "Nightly pipeline jobs all green this morning, nothing to chase."]
  chat03: [0.06, 3, "Halfway through tidying the ticket wallet screen, will pick it up after lunch."]
  chat04: [0.1, 2, "Test phone had a flat battery, so I'm waiting for it to charge."]
  chat05: [0.1, 4, "Ran a couple of queries in the warehouse for Oona. She seemed happy."]
  chat06: [0.15, 3, "Fixed a typo in the fare cap help page."]
  chat07: [0.2, 2, "Hamid's bus was late, so we started the sync without him."]
  chat08: [0.2, 3, "Made the sign in button a bit wider on small screens."]
  chat09: [0.25, 3, "Android emulator wanted an update again. Let it run while I read the backlog."]
  chat10: [0.3, 4, "Okay, had a wander through the arrival predictions code to see how it hangs together. Lots of long functions. Didn't touch anything, might come back to it."]
  chat11: [0.3, 2, "Plotted a few GPS traces for a slide. The coast road looks lovely."]
  chat12: [0.4, 3, "One of the beta testers wrote in to say she likes the new icon."]
  chat13: [0.4, 3, "Changed the title font on the ridership dashboards, purely cosmetic."]
  chat14: [0.5, 2, "Renamed the telemetry helper file and sorted its imports."]
  chat15: [0.5, 4, "Started on the printable timetable view. Only the header so far."]
  chat16: [0.6, 1, "The ticket machine supplier sent us a box of biscuits."]
  chat17: [0.7, 3, "Added a swap arrow to the journey planning form, PR is up."]
  chat18: [0.7, 3, "Drafted the release notes, Ines is reading them over."]
  chat19: [0.8, 2, "My editor crashed twice while I had the app open. Restarted, seems fine."]
  chat20: [0.9, 3, "Replaced the card logos on the payments screen with sharper ones."]
  chat21: [1, 2, "A driver waved at us in the depot car park and asked if we were the app people."]
  chat22: [1, 3, "Took fresh screenshots for the store listing, including one of the QR code page."]
  chat23: [1.1, 3, "Still going on the favourite stops list. Dragging to reorder works, deleting doesn't yet."]
  chat24: [1.2, 2, "Carys taught us to say good morning in Welsh. I was hopeless."]
  chat25: [1.3, 4, "Added descriptions to six dbt models, about thirty left."]
  chat26: [1.5, 2, "Tobias is off for the school holidays, back a week on Monday."]
  chat27: [1.6, 3, "Moved the refund link further down the account page as design asked."]
  chat28: [1.8, 2, "Saw one of the electric buses go past the office. Very quiet."]
  chat29: [2, 3, "The backfill I kicked off yesterday finished. Numbers look plausible."]
  chat30: [2, 3, "Reran the tests after rebasing, all passing, pushing now."]
  chat31: [2.3, 2, "There's a spare validator on my desk now. It beeps whenever someone puts a mug near it."]
  chat32: [2.5, 4, "Sat in on the punctuality meeting. Plenty of charts, plenty of talk about traffic, no actions for us."]
  chat33: [3, 3, "Tried three shades of amber for the diversion banner and went back to the first."]
  chat34: [3.5, 2, "Deleted some commented-out code around the departure board and the cancelled label."]
  chat35: [4, 3, "Marketing asked for a nicer picture on the season pass page. Passed it along."]
  chat36: [4.5, 2, "Skimmed a long thread about state management in Flutter. Everyone disagrees."]
  chat37: [5, 3, "Put the route colours into one constants file, no visible change."]
  chat38: [6, 2, "Transport authority people came by for a tour, so the meeting room was taken all afternoon."]

# note: the note that it supersedes
supersedes:
  maps1: maps0
  maps: maps1
  sched: sched0
  warehouse: warehouse0
  ping1: ping0
  ping: ping1
  cap: cap0
  pay: pay0
  signin: signin0
  state: state0
  android1: android0
  android: android1
  eta: eta0
  retain: retain0
  beta: beta0
  bi: bi0
  broker: broker0
  timetable: timetable0
  contact: contact0
  activate: activate0
  planner: planner0
  cadence: cadence0
  crash: crash0

# question: the note that answers it
questions:
  why didn't we write it in Swift and Kotlin: flutter
  why are there times past 24:00 in the data: serviceday
  which date does a trip after midnight count towards: serviceday
  what's the unique id for a stop: stopkey
  lat/lng argument order: lonlat
  do tickets still scan with no signal: offline
  what stops people sharing a picture of their ticket: screenshot
  where is the Android signing key: keystore
  staged rollout percentages: rollout
  how do I force users to upgrade: forceupdate
  why did we fail App Store review: rejection
  what was draining the battery: battery
  notifications not showing up on Xiaomi: xiaomi
  accessibility requirements: talkback
  do we have to support screen readers: talkback
  who translates new copy: welsh
  generated dart code is out of date: codegen
  golden tests fail on my Mac: goldens
  how can I get fake buses moving in dev: simulator
  test card number: testcard
  is it safe to rename the stop URLs: deeplink
  why were we showing buses that never turned up: ghost
  what happens to the bus icon when GPS drops out underground: tunnel
  how do we handle duplicate taps: dedupe
  why do yesterday's passenger numbers keep changing: late
  how do I backfill: backfill
  rerun the pipeline for last month: backfill
  daylight saving bug: clocks
  what's the definition of on time: ontime
  when is the regulator's report due: regulator
  can I build a leaderboard of drivers: union
  how is travel card data anonymised: pseudonym
  leading zeros missing from route numbers: zeros
  weird characters in stop names after import: encoding
  why did our query costs spike: bill
  dbt naming convention: layers
  how accurate are the passenger counting sensors: apc
  thresholds for the how-busy indicator: crowding
  how do we know where passengers get off: alighting
  when can pensioners travel: concession
  do you pay again if you change buses: transfer
  who signs off large refunds: refund
  customer got a new phone, can they keep their pass: newphone
  why don't school buses appear in search: school
  do buses run on Christmas Day: holidays
  how do disruption messages get into the app: diversion
  same stop appears twice in one trip: loop
  where do we get battery levels for the EVs: electric
  max text length on the street signs: signs
  what triggers the on-call alert: stale
  what happened in the ticket sales outage: incident
  when is the code freeze: freeze
  who should review my pricing PR: fareowner
  best way to reach Ines: ines
  what do I need to bring to visit a depot: depotvisit
  APK size budget: appsize
  can third parties use our realtime data: opendata
  deadline for replacing the modems: sunset
  what walking speed do we assume: walk
  which map library are we using: maps
  what schedules the nightly jobs: sched
  are we still on Airflow: sched
  which data warehouse do we use: warehouse
  how often does a bus send its location: ping
  what's the daily fare cap: cap
  most an adult can be charged in one day: cap
  who is our payment provider: pay
  how do users log in: signin
  what should I use for state management: state
  oldest Android we support: android
  how are ETAs calculated: eta
  how long do we keep raw GPS traces: retain
  retention period for vehicle location history: retain
  how do I get a build to the testers: beta
  which BI tool has the ridership charts: bi
  what message queue does telemetry go through: broker
  how do new timetables reach us: timetable
  who do I call at the ticket machine vendor: contact
  how long is a single valid for: activate
  which routing engine finds trips from A to B: planner
  how often do we ship a new app version: cadence
  where do I look at crash reports: crash
  interval between position updates: ping
  do riders still need a password: signin
  can I deploy at the start of the university year: freeze
  what does the mart_ prefix mean: layers
  what encoding is the scheduling export: encoding
  how late can a bus be before it hurts our stats: ontime
  are we allowed to report who is speeding: union
  which licence is the public feed under: opendata

off_topic:
  - how long to proof sourdough
  - who painted the Night Watch
  - rules of castling in chess
  - why does Saturn have rings
  - getting red wine out of a carpet
  - easy guitar chords for beginners
  - what do hedgehogs eat
  - plot of Pride and Prejudice
  - stretches for lower back pain
  - highest mountain in South America
  - how to knit a scarf
  - causes of the French Revolution
  - is a fixed rate mortgage better
  - photosynthesis
  - ¿cómo se hace una tortilla de patatas?
