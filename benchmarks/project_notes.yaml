# A coding agent's notes on an invented web shop. Model-written and model-labelled.

# name: [age in days, importance, content]
notes:
  postgres: [120, 9, "We chose PostgreSQL over MongoDB because orders need transactions across several tables."]
  migrations: [75, 7, "Schema changes go through Alembic: autogenerate a revision, read it by hand, then run upgrade head."]
  release: [60, 8, "Deploy after review: merge to main, tag it, watch the canary for 15 minutes, then promote."]
  rollback: [58, 8, "To roll back, run shipctl promote with the previous tag. Never revert migrations in production."]
  cache: [45, 5, "Catalogue entries in Redis expire hourly and are purged whenever a price changes."]
  tabs: [90, 3, "Sam prefers tabs and hates trailing commas."]
  money: [110, 9, "Store all amounts as integer cents. Floats caused a rounding bug in invoices."]
  utc: [100, 6, "Timestamps are saved in UTC and converted to the customer's zone only in the browser."]
  tokens: [80, 7, "Access tokens are JWTs valid for 15 minutes; refresh tokens last 30 days and rotate on use."]
  secrets: [95, 9, "API keys and passwords live in Vault. Nothing sensitive goes into .env files or the repo."]
  flaky: [20, 4, "test_checkout_total fails intermittently because it depends on dict ordering in the coupon fixture."]
  stripe: [33, 7, "Stripe can deliver the same webhook twice, so the handler records event ids and skips repeats."]
  throttle: [50, 5, "The public API allows 100 requests a minute per key and answers 429 beyond that."]
  owner: [70, 4, "Priya owns the billing service and must approve any change to invoicing."]
  oncall: [14, 6, "Marek carries the pager this month; escalate to Dana if he doesn't answer in ten minutes."]
  friday: [85, 7, "No production releases after Thursday noon."]
  node: [40, 3, "The storefront builds only on Node 20; sharp segfaults on 22."]
  pnpm: [105, 4, "Use pnpm, not npm or yarn. The lockfile is committed."]
  leak: [9, 6, "Long afternoon, lots of dead ends. I blamed the ORM first and then the logging setup. In the end the worker kept growing until it was OOM-killed because Pillow images were never closed in the thumbnail job. Wrapped them in a with block. Coffee machine is broken again."]
  nplus: [27, 5, "Order history page took 4 s because of an N+1 query on line items; selectinload brought it to 200 ms."]
  backups: [66, 8, "Nightly pg_dump goes to the S3 bucket shop-archive and is kept for 35 days."]
  flags: [52, 5, "Unfinished work ships behind LaunchDarkly toggles, off by default."]
  commits: [115, 3, "Commit subjects are imperative and under 60 characters; squash before merging."]
  review: [88, 6, "A pull request needs two approvals, one from a code owner."]
  email: [37, 4, "Receipts and password resets are sent through Postmark. Locally they land in Mailpit on port 8025."]
  search: [48, 6, "Dropped Elasticsearch for Meilisearch: cheaper to run and typo tolerance works out of the box."]
  gdpr: [72, 9, "When a customer closes their account, personal data must be erased within 30 days, except invoices."]
  seed: [30, 2, "make seed fills the local database with 500 fake products and a demo user."]
  logs: [62, 5, "Services write JSON lines to stdout, collected in Grafana Loki. Filter by request_id."]
  outage: [6, 8, "Checkout was down for 40 minutes on Tuesday after the TLS certificate on the payments proxy expired."]
  queue: [77, 6, "Background jobs run on Celery with RabbitMQ; failures retry five times with exponential backoff."]
  i18n: [55, 4, "UI strings live in locales/*.po. German and French are done by an agency through Crowdin."]
  upload: [24, 3, "Product photos over 8 MB are rejected by nginx before they reach the app."]
  standup: [3, 2, "Chatted with Dana about all sorts of things, her holiday, the new office plants. Oh, and she mentioned the daily standup moves to 10:30 from next week. Also she recommended a podcast."]
  safari: [17, 5, "On iOS Safari the cart drawer is cut off because of 100vh; use 100dvh instead."]
  paging: [43, 5, "List endpoints use opaque cursors, not offsets, with at most 200 items a page."]
  v1: [12, 7, "The v1 REST endpoints are switched off on 31 March; two partners still call them."]
  cost: [21, 6, "Went through the AWS invoice with Marek, which took ages. Most lines were as expected. The surprise was the NAT gateway at 900 dollars a month, from pulling container images. A VPC endpoint should fix it."]
  coverage: [68, 4, "CI fails when line coverage drops below 85%."]
  stock: [35, 8, "Two buyers could both get the last item; fixed by locking the inventory row with SELECT FOR UPDATE."]
  chat01: [0.02, 5, "Looked at the database dashboard for a bit, nothing unusual."]
  chat02: [0.05, 6, "Ran the tests again after lunch and everything is green."]
  chat03: [0.1, 9, "URGENT: the demo for the board is on Monday, keep staging stable."]
  chat04: [0.1, 4, "Renamed a few variables in the checkout module, no behaviour change."]
  chat05: [0.2, 5, "Sam said thanks for the quick review."]
  chat06: [0.2, 7, "Started on the wishlist feature. The customer can add a product from the product page."]
  chat07: [0.3, 3, "Read a blog post about API design. Interesting but nothing we need."]
  chat08: [0.3, 8, "Production looks healthy this morning, error rate is flat."]
  chat09: [0.4, 5, "Bumped ruff and fixed the new lint warnings."]
  chat10: [0.5, 6, "Priya is out sick today, so the planning meeting is postponed."]
  chat11: [0.5, 4, "Okay so I poked around the worker code for a while, mostly to get a feel for it. It's a bit messy but works. Might tidy it up some day. Nothing to do right now."]
  chat12: [0.6, 7, "Marketing wants a new banner on the home page for the winter sale."]
  chat13: [0.8, 5, "Fixed a typo in the order confirmation page."]
  chat14: [1, 6, "The build was slow today, probably a noisy CI runner."]
  chat15: [1, 9, "Security audit starts next month; auditors will need read access to the repo."]
  chat16: [1.2, 3, "Cleaned up old branches, 42 deleted."]
  chat17: [1.5, 5, "Answered a support question about a missing parcel. It was the courier's fault."]
  chat18: [2, 6, "Added an index on products.slug."]
  chat19: [2, 4, "Dana asked whether we could use a darker blue for buttons. Passed it on to design."]
  chat20: [2.5, 7, "Payment provider sent a newsletter about new features, none relevant yet."]
  chat21: [3, 5, "Updated the README with the new team name."]
  chat22: [4, 2, "My local Docker ran out of disk, pruned the images."]
  chat23: [5, 6, "Draft of the gift card spec is in the wiki, waiting for comments."]
  chat24: [7, 5, "Paired with Marek on the admin filters. Good session, we got most of it done, the rest is styling."]
  chat25: [8, 8, "Black Friday traffic is expected to be six times normal."]
  chat26: [10, 3, "The staging banner is now orange so nobody mistakes it for the real site."]
  chat27: [13, 5, "Removed the unused carousel component from the storefront."]
  chat28: [16, 4, "Tried the new profiler, the flame graphs are nice."]
  chat29: [19, 6, "The warehouse team wants a CSV export of open orders each morning."]
  chat30: [25, 5, "New intern Lou starts in January and will work on the frontend."]
  resize0: [140, 6, "Thumbnails are resized by the ImageMagick script."]
  resize: [15, 5, "We switched to Cloudinary for pictures."]
  ci0: [200, 7, "Continuous integration runs on Jenkins, configured in the Jenkinsfile."]
  ci1: [130, 6, "Moved the pipelines to CircleCI."]
  ci: [28, 5, "Everything is on GitHub Actions now, see .github/workflows."]
  shipping0: [160, 8, "Shipping is free for orders over 50 euros."]
  shipping: [22, 4, "Finance raised the threshold to 75."]
  errors0: [150, 6, "Uncaught exceptions are reported to Rollbar."]
  errors: [64, 6, "Sentry replaced it; the DSN is in Vault."]
  css0: [180, 4, "Style components with Sass modules, one .scss file beside each."]
  css: [41, 4, "New code uses Tailwind utility classes only."]
  vpn0: [170, 7, "To reach the staging database, connect to OpenVPN first."]
  vpn: [11, 6, "Tailscale took over for all internal hosts. Log in with your Google account."]
  tickets0: [210, 3, "Bugs are tracked in Jira under the SHOP project."]
  tickets: [92, 3, "The team moved to Linear."]
  vat0: [125, 9, "VAT rates are hard-coded per country in tax_rates.py."]
  vat: [18, 7, "Avalara now works out what we owe on each sale."]
  python0: [190, 5, "The backend runs on Python 3.9."]
  python1: [98, 5, "The backend runs on Python 3.11."]
  python: [26, 5, "Upgraded the backend to Python 3.13."]
  returns0: [145, 7, "Customers may return an item within 14 days of delivery."]
  returns: [4, 3, "Legal signed off on a full month instead."]
  hashing0: [220, 9, "User passwords are hashed with bcrypt at cost 10."]
  hashing: [57, 8, "Argon2id from now on; old ones are upgraded at next login."]
  retro0: [135, 2, "The retrospective is every second Friday at 15:00."]
  retro: [31, 2, "Moved to the first Monday of the month, same room."]
  analytics0: [175, 5, "Page views and funnels are measured with Google Analytics."]
  analytics: [47, 6, "Went with self-hosted Plausible, so the cookie banner could go."]
  cdn0: [165, 6, "Static assets are served from CloudFront."]
  cdn: [8, 5, "Fastly is live. The old distribution is disabled."]
  e2e0: [155, 5, "Browser tests are written in Cypress and live in cypress/e2e."]
  e2e: [38, 5, "Ported the whole suite to Playwright."]
  pool0: [118, 6, "Each API process keeps a pool of 20 database connections."]
  pool: [29, 7, "PgBouncer sits in front now, so set pool_size to 2."]
  chat31: [0.3, 5, "The thumbnails on the sale page look a little blurry to Dana."]
  chat32: [1, 4, "Added alt text to the thumbnails in search results."]
  chat33: [0.4, 6, "A customer asked on Twitter whether shipping to Norway is possible."]
  chat34: [0.7, 5, "Fixed the alignment of the VAT line on the receipt."]
  chat35: [1.1, 6, "Returns were up a little last week, mostly shoes."]
  chat36: [0.2, 4, "Closed three old bugs that nobody could reproduce."]
  chat37: [0.9, 5, "Added a show-password toggle to the login form."]
  chat38: [2, 5, "Shrank the static assets by 40 KB by dropping an unused font."]

# note: the note that it supersedes
supersedes:
  resize: resize0
  ci1: ci0
  ci: ci1
  shipping: shipping0
  errors: errors0
  css: css0
  vpn: vpn0
  tickets: tickets0
  vat: vat0
  python1: python0
  python: python1
  returns: returns0
  hashing: hashing0
  retro: retro0
  analytics: analytics0
  cdn: cdn0
  e2e: e2e0
  pool: pool0

# question: the note that answers it
questions:
  why did we pick our database: postgres
  how do I add a column to a table: migrations
  what is the deployment process: release
  how to undo a bad release: rollback
  what is our caching strategy: cache
  Sam's formatting preferences: tabs
  should I use decimals or floats for prices: money
  timezone handling: utc
  how long does a login session stay valid: tokens
  where do we keep credentials: secrets
  which test is flaky: flaky
  duplicate payment notifications: stripe
  API rate limit: throttle
  who do I ask about invoices: owner
  who is on call: oncall
  can I ship to production on a Friday: friday
  which package manager do we use: pnpm
  what caused the memory leak: leak
  why was the past orders screen slow: nplus
  how is the database backed up: backups
  how do we hide features that aren't ready: flags
  how many reviewers does a PR need: review
  how can I see outgoing email in development: email
  which search engine did we decide on: search
  rules for deleting user data: gdpr
  how do I get sample data on my machine: seed
  where can I read the server logs: logs
  when did we last have an outage: outage
  what happens when an async task fails: queue
  how are translations managed: i18n
  maximum image upload size: upload
  what time is the standup: standup
  layout bug on iPhone: safari
  when is the old API being retired: v1
  why is our cloud bill so high: cost
  overselling race condition: stock
  how are thumbnails resized?: resize
  where does continuous integration run: ci
  minimum order for free shipping: shipping
  where do exceptions get reported: errors
  how should I style a component: css
  how do I connect to the staging database: vpn
  where do I file a bug: tickets
  where do VAT rates come from: vat
  which Python version are we on: python
  how long do customers have to return something: returns
  how are passwords hashed: hashing
  when is the retrospective: retro
  how do we measure page views: analytics
  what serves our static assets: cdn
  which framework for browser tests: e2e
  how many database connections per process: pool

off_topic:
  - best recipe for chocolate cake
  - who won the 1998 world cup
  - what is the capital of Mongolia
  - how do I train a puppy to sit
  - symptoms of vitamin D deficiency
  - tell me about Roman emperors
  - how long do elephants live
  - good time to plant tomatoes
  - quantum entanglement
  - 今天天气怎么样
