PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE projects (
  id INTEGER PRIMARY KEY,
  root TEXT NOT NULL,
  remote TEXT NOT NULL
);
INSERT INTO projects VALUES(1,'/home/dev/shop','');
CREATE TABLE checkouts (
  root TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  is_repository INTEGER NOT NULL,
  enrolled INTEGER NOT NULL DEFAULT 0
, birth TEXT NOT NULL DEFAULT '', remote TEXT NOT NULL DEFAULT '', is_linked INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO checkouts VALUES('/home/dev/shop',1,0,1,'1798615503.588122911:10502181','',0);
CREATE TABLE sources (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  project INTEGER NOT NULL,
  file TEXT NOT NULL,
  parent TEXT NOT NULL,
  cwd TEXT NOT NULL,
  branch TEXT NOT NULL,
  title TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  size INTEGER NOT NULL,
  modified_ns INTEGER NOT NULL,
  cursor TEXT NOT NULL,
  skipped_lines INTEGER NOT NULL,
  error TEXT NOT NULL,
  hidden INTEGER NOT NULL,
  extractor INTEGER NOT NULL,
  dreamt_to INTEGER NOT NULL
);
INSERT INTO sources VALUES('claude:first','claude',1,'/home/dev/.claude/projects/any-name/first.jsonl','','/home/dev/shop','main','',1772442060000,1772442420000,2721,1798615503589280137,'{"version":2,"file":{"offset":2721,"lines":7,"digest":"3ea3f2af2be56151"},"skipped":0,"conversation":{"folder":"/home/dev/shop","marks":"","prompted":true,"closed":false,"off_the_record":false,"calls":[]},"reader":{"headless":false,"queued":[],"scheduled":[]}}',0,'',0,2,6);
INSERT INTO sources VALUES('claude:second','claude',1,'/home/dev/.claude/projects/any-name/second.jsonl','','/home/dev/shop','main','',1772442480000,1772442660000,1164,1798615503589597381,'{"version":2,"file":{"offset":1164,"lines":4,"digest":"a572145d5a8054a0"},"skipped":0,"conversation":{"folder":"/home/dev/shop","marks":"","prompted":true,"closed":false,"off_the_record":false,"calls":[]},"reader":{"headless":false,"queued":[],"scheduled":[]}}',0,'',0,2,10);
INSERT INTO sources VALUES('claude:third','claude',1,'/home/dev/.claude/projects/any-name/third.jsonl','','/home/dev/shop','main','',1772442720000,1772442900000,1163,1798615503589923671,'{"version":2,"file":{"offset":1163,"lines":4,"digest":"ce9d7b5bdb079597"},"skipped":0,"conversation":{"folder":"/home/dev/shop","marks":"","prompted":true,"closed":false,"off_the_record":false,"calls":[]},"reader":{"headless":false,"queued":[],"scheduled":[]}}',0,'',0,2,14);
INSERT INTO sources VALUES('claude:fourth','claude',1,'/home/dev/.claude/projects/any-name/fourth.jsonl','','/home/dev/shop','main','',1772442960000,1772443140000,1187,1798615503590213404,'{"version":2,"file":{"offset":1187,"lines":4,"digest":"6f9f414736477c7b"},"skipped":0,"conversation":{"folder":"/home/dev/shop","marks":"","prompted":true,"closed":false,"off_the_record":false,"calls":[]},"reader":{"headless":false,"queued":[],"scheduled":[]}}',0,'',0,2,18);
CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  source TEXT NOT NULL,
  fingerprint INTEGER NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  origin TEXT NOT NULL,
  outcome TEXT NOT NULL,
  line INTEGER NOT NULL,
  time INTEGER NOT NULL,
  text TEXT NOT NULL,
  detail TEXT NOT NULL
);
INSERT INTO turns VALUES(1,'claude:first',-4865808139685677460,'prompt','person','none',1,1772442060000,'Always use pnpm here, never npm.','');
INSERT INTO turns VALUES(2,'claude:first',-3082097933311793371,'reply','agent','none',2,1772442120000,'Understood.','');
INSERT INTO turns VALUES(3,'claude:first',6704486243596025425,'prompt','person','none',3,1772442180000,'The quokka dashboard is slow today','');
INSERT INTO turns VALUES(4,'claude:first',1667976189734533099,'reply','agent','none',4,1772442240000,'Understood.','');
INSERT INTO turns VALUES(5,'claude:first',-4031590925848171920,'command','observed','ok',5,1772442300000,'pnpm test','');
INSERT INTO turns VALUES(6,'claude:first',-409276719593718529,'reply','agent','none',7,1772442420000,X'28b52ffd601b01a50100d2820a12b0a70d003271b109f196b6d577e8d4a704221d796fe0a1462801e316aea3df1b7f8455718a5dd6440201005d87aa2a03','');
INSERT INTO turns VALUES(7,'claude:second',-2884866476137283919,'prompt','person','none',1,1772442480000,'Never commit directly to main.','');
INSERT INTO turns VALUES(8,'claude:second',3974306442737001457,'reply','agent','none',2,1772442540000,'Understood.','');
INSERT INTO turns VALUES(9,'claude:second',-3380378848700433280,'prompt','person','none',3,1772442600000,'Always indent with tabs.','');
INSERT INTO turns VALUES(10,'claude:second',-5642633126005303669,'reply','agent','none',4,1772442660000,'Understood.','');
INSERT INTO turns VALUES(11,'claude:third',8593929079996821002,'prompt','person','none',1,1772442720000,'Use Zod for request validation.','');
INSERT INTO turns VALUES(12,'claude:third',-2963881677685841609,'reply','agent','none',2,1772442780000,'Understood.','');
INSERT INTO turns VALUES(13,'claude:third',-5610788563964374211,'prompt','person','none',3,1772442840000,'Use Vitest for unit tests.','');
INSERT INTO turns VALUES(14,'claude:third',-5343295835096269079,'reply','agent','none',4,1772442900000,'Understood.','');
INSERT INTO turns VALUES(15,'claude:fourth',4142906333127400040,'prompt','person','none',1,1772442960000,'We deploy with Kamal.','');
INSERT INTO turns VALUES(16,'claude:fourth',6211229302122444323,'reply','agent','none',2,1772443020000,'Understood.','');
INSERT INTO turns VALUES(17,'claude:fourth',-1016328921367530283,'prompt','person','none',3,1772443080000,'I''d rather keep handlers thin and put logic in services.','');
INSERT INTO turns VALUES(18,'claude:fourth',-7051069001482702103,'reply','agent','none',4,1772443140000,'Understood.','');
CREATE TABLE entries (
  id TEXT PRIMARY KEY, -- the source's
  body TEXT NOT NULL   -- JSON, as `cm entry` prints it
);
INSERT INTO entries VALUES('claude:first','{"source":"claude:first","slug":"always-use-pnpm-here-never","locale":"en","thesis":"Always use pnpm here, never npm. The wombat importer retries each failed row","importance":{"score":7,"factors":{"novel":true,"evergreen":true}},"concepts_covered":["npm","pnpm"],"data_points":[],"sections":[{"id":"1","title":"Always use pnpm here, never npm","concepts":["npm","pnpm"],"first_line":1,"last_line":2},{"id":"2","title":"The quokka dashboard is slow today","concepts":[],"first_line":3,"last_line":7}],"memories":[{"category":"tools","key":"package manager","value":"Use pnpm, never npm.","scope":"project","confidence":0.91,"quote":"Always use pnpm here, never npm.","supersedes":[]},{"category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","scope":"project","confidence":0.2,"quote":"pnpm test","supersedes":[]}],"author":"rules"}');
INSERT INTO entries VALUES('claude:second','{"source":"claude:second","slug":"never-commit-directly-main","locale":"en","thesis":"Never commit directly to main","importance":{"score":7,"factors":{"novel":true,"evergreen":true}},"concepts_covered":["indentation"],"data_points":[],"sections":[{"id":"1","title":"Never commit directly to main","concepts":[],"first_line":1,"last_line":2},{"id":"2","title":"Always indent with tabs","concepts":["indentation"],"first_line":3,"last_line":4}],"memories":[{"category":"conventions","key":"pushing","value":"Never commit directly to main.","scope":"project","confidence":0.9,"quote":"Never commit directly to main.","supersedes":[]},{"category":"style","key":"indentation","value":"Always indent with tabs.","scope":"project","confidence":0.9,"quote":"Always indent with tabs.","supersedes":[]}],"author":"rules"}');
INSERT INTO entries VALUES('claude:third','{"source":"claude:third","slug":"use-zod-request-validation","locale":"en","thesis":"Use Zod for request validation","importance":{"score":7,"factors":{"novel":true,"evergreen":true}},"concepts_covered":["Vitest","Zod","unit testing"],"data_points":[],"sections":[{"id":"1","title":"Use Zod for request validation","concepts":["Zod"],"first_line":1,"last_line":2},{"id":"2","title":"Use Vitest for unit tests","concepts":["Vitest","unit testing"],"first_line":3,"last_line":4}],"memories":[{"category":"tools","key":"request validation","value":"Use Zod for request validation.","scope":"project","confidence":0.48,"quote":"Use Zod for request validation.","supersedes":[]},{"category":"tools","key":"test runner","value":"Use Vitest for unit tests.","scope":"project","confidence":0.62,"quote":"Use Vitest for unit tests.","supersedes":[]}],"author":"rules"}');
INSERT INTO entries VALUES('claude:fourth','{"source":"claude:fourth","slug":"deploy-kamal","locale":"en","thesis":"We deploy with Kamal","importance":{"score":7,"factors":{"novel":true,"evergreen":true}},"concepts_covered":["deployment"],"data_points":[],"sections":[{"id":"1","title":"We deploy with Kamal","concepts":["deployment"],"first_line":1,"last_line":2},{"id":"2","title":"I''d rather keep handlers thin and put logic in services","concepts":[],"first_line":3,"last_line":4}],"memories":[{"category":"conventions","key":"Kamal","value":"We deploy with Kamal.","scope":"project","confidence":0.2,"quote":"We deploy with Kamal.","supersedes":[]},{"category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","scope":"project","confidence":0.4,"quote":"I''d rather keep handlers thin and put logic in services.","supersedes":[]}],"author":"rules"}');
CREATE TABLE mentions (
  concept TEXT NOT NULL,
  source TEXT NOT NULL,
  section TEXT NOT NULL,
  PRIMARY KEY (source, concept, section)
) WITHOUT ROWID;
INSERT INTO mentions VALUES('Vitest','claude:third','');
INSERT INTO mentions VALUES('Vitest','claude:third','2');
INSERT INTO mentions VALUES('Zod','claude:third','');
INSERT INTO mentions VALUES('Zod','claude:third','1');
INSERT INTO mentions VALUES('deployment','claude:fourth','');
INSERT INTO mentions VALUES('deployment','claude:fourth','1');
INSERT INTO mentions VALUES('indentation','claude:second','');
INSERT INTO mentions VALUES('indentation','claude:second','2');
INSERT INTO mentions VALUES('npm','claude:first','');
INSERT INTO mentions VALUES('npm','claude:first','1');
INSERT INTO mentions VALUES('pnpm','claude:first','');
INSERT INTO mentions VALUES('pnpm','claude:first','1');
INSERT INTO mentions VALUES('unit testing','claude:third','');
INSERT INTO mentions VALUES('unit testing','claude:third','2');
CREATE TABLE memories (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  scope TEXT NOT NULL,
  category TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  confidence REAL NOT NULL,
  importance INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT NOT NULL,
  other TEXT NOT NULL,
  reviewed INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  heading TEXT NOT NULL,
  verbatim TEXT NOT NULL,
  paths TEXT NOT NULL,
  stated INTEGER NOT NULL,
  decided INTEGER NOT NULL
, reason_code TEXT NOT NULL DEFAULT 'unsure', instruction TEXT NOT NULL DEFAULT 'null', added INTEGER NOT NULL DEFAULT 0);
INSERT INTO memories VALUES('e7ae8737e6',1,'project','tools','package manager','Use pnpm, never npm.',0.91100000000000003197,6,'active','you gave it as a standing order','',0,0,'','','[]',1772442060000,1798615504007,'ordered','null',1798615503876);
INSERT INTO memories VALUES('197c89a07c',1,'project','commands','test command','Run the tests with `pnpm test`.',0.2000000000000000111,2,'blocked','a command for that is named in 449bbf8612','449bbf8612',0,0,'','','[]',1772442300000,1798615504856,'purpose_served','null',1798615503876);
INSERT INTO memories VALUES('5415572ee1',1,'project','conventions','pushing','Never commit directly to main.',0.9000000000000000222,6,'forgotten','forgotten by hand','',0,0,'','','[]',1772442480000,1798615506027,'forgotten','null',1798615503897);
INSERT INTO memories VALUES('c72139ef28',1,'project','style','indentation','Always indent with tabs.',0.9000000000000000222,6,'superseded','contradicted by the newer 98ea137bdb','98ea137bdb',0,0,'','','[]',1772442600000,1798615506296,'replaced','null',1798615503897);
INSERT INTO memories VALUES('6f041774a4',1,'project','tools','request validation','Use Zod for request validation.',0.4829999999999999849,2,'pending','it may not be meant to last','',0,0,'','','[]',1772442720000,1798615503898,'unsure','null',1798615503898);
INSERT INTO memories VALUES('449bbf8612',1,'project','tools','test runner','Use Vitest for unit tests.',1.0,7,'active','you accepted it','',1,0,'','','[]',1798615504772,1798615504856,'accepted','null',1798615503898);
INSERT INTO memories VALUES('8d3a433c98',1,'project','conventions','Kamal','We deploy with Kamal.',0.20100000000000001199,2,'pending','it may not be meant to last','',0,0,'','','[]',1772442960000,1798615503899,'unsure','null',1798615503899);
INSERT INTO memories VALUES('38c34334a1',1,'project','preferences','handlers thin','Prefer to keep handlers thin and put logic in services.',0.39700000000000001953,2,'forgotten','rejected in review','',0,0,'','','[]',1772443080000,1798615505415,'rejected','null',1798615503899);
INSERT INTO memories VALUES('5749ffa90a',1,'project','pitfalls','generated files','Never edit generated files.',1.0,7,'blocked','already in /home/dev/shop/CLAUDE.md:3','',0,0,'','','[]',1798615505519,1798615505702,'repeats_line','{"file":"/home/dev/shop/CLAUDE.md","line":3,"text":"Never edit generated files."}',1798615505613);
INSERT INTO memories VALUES('98ea137bdb',1,'project','style','indentation','Indent with two spaces.',1.0,9,'active','written by hand in CLAUDE.md','',1,1,'### Style','- **indentation**: Indent with two spaces.','[]',1798615506784,1798615506296,'written','null',1798615506209);
INSERT INTO memories VALUES('2cb05701a8',1,'project','conventions','customer email addresses','Never log customer email addresses.',0.8000000000000000444,2,'pending','an agent wrote it, and no person has said it','',0,0,'','','[]',1798615506411,1798615506507,'by_agent','null',1798615506507);
INSERT INTO memories VALUES('7cbf57192d',1,'project','conventions','invoices','Invoices are rendered by the billing worker.',1.0,6,'active','you gave it by hand','',0,0,'','','[]',1798615506974,1798615507154,'remembered','null',1798615507064);
CREATE TABLE evidence (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  memory TEXT NOT NULL,
  source TEXT NOT NULL,
  origin TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  quote TEXT NOT NULL,
  time INTEGER NOT NULL,
  turn INTEGER NOT NULL
, grade TEXT NOT NULL DEFAULT 'guess', confidence REAL NOT NULL DEFAULT 0, doubt TEXT NOT NULL DEFAULT '', supersedes TEXT NOT NULL DEFAULT '[]', contradicts TEXT NOT NULL DEFAULT '');
INSERT INTO evidence VALUES(1,'e7ae8737e6','claude:first','person','/home/dev/.claude/projects/any-name/first.jsonl',1,'Always use pnpm here, never npm.',1772442060000,1,'order',0.91100000000000003197,'','[]','');
INSERT INTO evidence VALUES(2,'197c89a07c','claude:first','observed','/home/dev/.claude/projects/any-name/first.jsonl',5,'pnpm test',1772442300000,5,'works',0.2000000000000000111,'','[]','');
INSERT INTO evidence VALUES(3,'5415572ee1','claude:second','person','/home/dev/.claude/projects/any-name/second.jsonl',1,'Never commit directly to main.',1772442480000,7,'order',0.9000000000000000222,'','[]','');
INSERT INTO evidence VALUES(4,'c72139ef28','claude:second','person','/home/dev/.claude/projects/any-name/second.jsonl',3,'Always indent with tabs.',1772442600000,9,'order',0.9000000000000000222,'','[]','');
INSERT INTO evidence VALUES(5,'6f041774a4','claude:third','person','/home/dev/.claude/projects/any-name/third.jsonl',1,'Use Zod for request validation.',1772442720000,11,'guess',0.4829999999999999849,'','[]','');
INSERT INTO evidence VALUES(6,'449bbf8612','claude:third','person','/home/dev/.claude/projects/any-name/third.jsonl',3,'Use Vitest for unit tests.',1772442840000,13,'guess',0.61999999999999999555,'','[]','');
INSERT INTO evidence VALUES(7,'8d3a433c98','claude:fourth','person','/home/dev/.claude/projects/any-name/fourth.jsonl',1,'We deploy with Kamal.',1772442960000,15,'guess',0.20100000000000001199,'','[]','');
INSERT INTO evidence VALUES(8,'38c34334a1','claude:fourth','person','/home/dev/.claude/projects/any-name/fourth.jsonl',3,'I''d rather keep handlers thin and put logic in services.',1772443080000,17,'guess',0.39700000000000001953,'','[]','');
INSERT INTO evidence VALUES(9,'5749ffa90a','cli','person','',0,'Never edit generated files.',1798615505519,0,'given',1.0,'','[]','');
INSERT INTO evidence VALUES(10,'98ea137bdb','cli','person','',0,'Indent with spaces.',1798615506123,0,'given',1.0,'','[]','');
INSERT INTO evidence VALUES(11,'2cb05701a8','cli','agent','',0,'Never log customer email addresses.',1798615506411,0,'noted',0.8000000000000000444,'','[]','');
INSERT INTO evidence VALUES(12,'98ea137bdb','block','person','/home/dev/shop/CLAUDE.md',9,'- **indentation**: Indent with two spaces.',1798615506694,0,'given',1.0,'','[]','');
INSERT INTO evidence VALUES(13,'7cbf57192d','cli','person','',0,'Invoices are rendered by the billing worker.',1798615506974,0,'given',1.0,'','[]','');
CREATE TABLE ideas (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  title TEXT NOT NULL,
  angle TEXT NOT NULL,
  status TEXT NOT NULL,
  added INTEGER NOT NULL
);
CREATE TABLE blocks (
  file TEXT PRIMARY KEY,
  checkout TEXT NOT NULL,
  state TEXT NOT NULL -- JSON
) WITHOUT ROWID;
INSERT INTO blocks VALUES('/home/dev/shop/CLAUDE.md','/home/dev/shop','{"block":{"title":"## Project Context (auto-managed)","items":[{"heading":"### Conventions","text":"- **invoices**: Invoices are rendered by the billing worker.","id":"7cbf57192d"},{"heading":"### Style","text":"- **indentation**: Indent with two spaces.","id":"98ea137bdb"},{"heading":"### Tools","text":"- **package manager**: Use pnpm, never npm.","id":"e7ae8737e6"},{"heading":"### Tools","text":"- **test runner**: Use Vitest for unit tests.","id":"449bbf8612"}]},"intended":null,"preamble":null,"head":"","moves":0,"last_move":"","stashes":""}');
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time INTEGER NOT NULL,
  command TEXT NOT NULL,
  undoes INTEGER NOT NULL DEFAULT 0,
  undone_by INTEGER NOT NULL DEFAULT 0
);
INSERT INTO runs VALUES(1,1798615503665,'dream',0,0);
INSERT INTO runs VALUES(2,1798615504354,'review accept',0,0);
INSERT INTO runs VALUES(3,1798615504965,'review reject',0,0);
INSERT INTO runs VALUES(4,1798615505494,'remember',0,0);
INSERT INTO runs VALUES(5,1798615505762,'guard add',0,0);
INSERT INTO runs VALUES(6,1798615505826,'forget',0,0);
INSERT INTO runs VALUES(7,1798615506106,'remember',0,0);
INSERT INTO runs VALUES(8,1798615506380,'remember',0,0);
INSERT INTO runs VALUES(9,1798615506680,'edits in /home/dev/shop/CLAUDE.md',0,0);
INSERT INTO runs VALUES(10,1798615506947,'remember',0,0);
CREATE TABLE row_changes (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  table_name TEXT NOT NULL,
  row_id NOT NULL,
  before TEXT,
  after TEXT
);
INSERT INTO row_changes VALUES(1,1,'memories','e7ae8737e6',NULL,'{"id":"e7ae8737e6","project":1,"scope":"project","category":"tools","key":"package manager","value":"Use pnpm, never npm.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503876,"reason_code":"unsure","instruction":"null","added":1798615503876}');
INSERT INTO row_changes VALUES(2,1,'evidence',1,NULL,'{"id":1,"memory":"e7ae8737e6","source":"claude:first","origin":"person","file":"/home/dev/.claude/projects/any-name/first.jsonl","line":1,"quote":"Always use pnpm here, never npm.","time":1772442060000,"turn":1,"grade":"order","confidence":0.911,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(3,1,'memories','197c89a07c',NULL,'{"id":"197c89a07c","project":1,"scope":"project","category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503876,"reason_code":"unsure","instruction":"null","added":1798615503876}');
INSERT INTO row_changes VALUES(4,1,'evidence',2,NULL,'{"id":2,"memory":"197c89a07c","source":"claude:first","origin":"observed","file":"/home/dev/.claude/projects/any-name/first.jsonl","line":5,"quote":"pnpm test","time":1772442300000,"turn":5,"grade":"works","confidence":0.2,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(5,1,'memories','5415572ee1',NULL,'{"id":"5415572ee1","project":1,"scope":"project","category":"conventions","key":"pushing","value":"Never commit directly to main.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503897,"reason_code":"unsure","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(6,1,'evidence',3,NULL,'{"id":3,"memory":"5415572ee1","source":"claude:second","origin":"person","file":"/home/dev/.claude/projects/any-name/second.jsonl","line":1,"quote":"Never commit directly to main.","time":1772442480000,"turn":7,"grade":"order","confidence":0.9,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(7,1,'memories','c72139ef28',NULL,'{"id":"c72139ef28","project":1,"scope":"project","category":"style","key":"indentation","value":"Always indent with tabs.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503897,"reason_code":"unsure","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(8,1,'evidence',4,NULL,'{"id":4,"memory":"c72139ef28","source":"claude:second","origin":"person","file":"/home/dev/.claude/projects/any-name/second.jsonl","line":3,"quote":"Always indent with tabs.","time":1772442600000,"turn":9,"grade":"order","confidence":0.9,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(9,1,'memories','6f041774a4',NULL,'{"id":"6f041774a4","project":1,"scope":"project","category":"tools","key":"request validation","value":"Use Zod for request validation.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}');
INSERT INTO row_changes VALUES(10,1,'evidence',5,NULL,'{"id":5,"memory":"6f041774a4","source":"claude:third","origin":"person","file":"/home/dev/.claude/projects/any-name/third.jsonl","line":1,"quote":"Use Zod for request validation.","time":1772442720000,"turn":11,"grade":"guess","confidence":0.483,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(11,1,'memories','449bbf8612',NULL,'{"id":"449bbf8612","project":1,"scope":"project","category":"tools","key":"test runner","value":"Use Vitest for unit tests.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}');
INSERT INTO row_changes VALUES(12,1,'evidence',6,NULL,'{"id":6,"memory":"449bbf8612","source":"claude:third","origin":"person","file":"/home/dev/.claude/projects/any-name/third.jsonl","line":3,"quote":"Use Vitest for unit tests.","time":1772442840000,"turn":13,"grade":"guess","confidence":0.62,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(13,1,'memories','8d3a433c98',NULL,'{"id":"8d3a433c98","project":1,"scope":"project","category":"conventions","key":"Kamal","value":"We deploy with Kamal.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}');
INSERT INTO row_changes VALUES(14,1,'evidence',7,NULL,'{"id":7,"memory":"8d3a433c98","source":"claude:fourth","origin":"person","file":"/home/dev/.claude/projects/any-name/fourth.jsonl","line":1,"quote":"We deploy with Kamal.","time":1772442960000,"turn":15,"grade":"guess","confidence":0.201,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(15,1,'memories','38c34334a1',NULL,'{"id":"38c34334a1","project":1,"scope":"project","category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}');
INSERT INTO row_changes VALUES(16,1,'evidence',8,NULL,'{"id":8,"memory":"38c34334a1","source":"claude:fourth","origin":"person","file":"/home/dev/.claude/projects/any-name/fourth.jsonl","line":3,"quote":"I''d rather keep handlers thin and put logic in services.","time":1772443080000,"turn":17,"grade":"guess","confidence":0.397,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(17,1,'memories','e7ae8737e6','{"id":"e7ae8737e6","project":1,"scope":"project","category":"tools","key":"package manager","value":"Use pnpm, never npm.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503876,"reason_code":"unsure","instruction":"null","added":1798615503876}','{"id":"e7ae8737e6","project":1,"scope":"project","category":"tools","key":"package manager","value":"Use pnpm, never npm.","confidence":0.911,"importance":6,"status":"active","reason":"you gave it as a standing order","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442060000,"decided":1798615504007,"reason_code":"ordered","instruction":"null","added":1798615503876}');
INSERT INTO row_changes VALUES(18,1,'memories','197c89a07c','{"id":"197c89a07c","project":1,"scope":"project","category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503876,"reason_code":"unsure","instruction":"null","added":1798615503876}','{"id":"197c89a07c","project":1,"scope":"project","category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","confidence":0.2,"importance":2,"status":"pending","reason":"says nearly the same as e7ae8737e6","other":"e7ae8737e6","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442300000,"decided":1798615503876,"reason_code":"resembles","instruction":"null","added":1798615503876}');
INSERT INTO row_changes VALUES(19,1,'memories','5415572ee1','{"id":"5415572ee1","project":1,"scope":"project","category":"conventions","key":"pushing","value":"Never commit directly to main.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503897,"reason_code":"unsure","instruction":"null","added":1798615503897}','{"id":"5415572ee1","project":1,"scope":"project","category":"conventions","key":"pushing","value":"Never commit directly to main.","confidence":0.9,"importance":6,"status":"active","reason":"you gave it as a standing order","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442480000,"decided":1798615504008,"reason_code":"ordered","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(20,1,'memories','c72139ef28','{"id":"c72139ef28","project":1,"scope":"project","category":"style","key":"indentation","value":"Always indent with tabs.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503897,"reason_code":"unsure","instruction":"null","added":1798615503897}','{"id":"c72139ef28","project":1,"scope":"project","category":"style","key":"indentation","value":"Always indent with tabs.","confidence":0.9,"importance":6,"status":"active","reason":"you gave it as a standing order","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442600000,"decided":1798615504008,"reason_code":"ordered","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(21,1,'memories','6f041774a4','{"id":"6f041774a4","project":1,"scope":"project","category":"tools","key":"request validation","value":"Use Zod for request validation.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}','{"id":"6f041774a4","project":1,"scope":"project","category":"tools","key":"request validation","value":"Use Zod for request validation.","confidence":0.483,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442720000,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}');
INSERT INTO row_changes VALUES(22,1,'memories','449bbf8612','{"id":"449bbf8612","project":1,"scope":"project","category":"tools","key":"test runner","value":"Use Vitest for unit tests.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}','{"id":"449bbf8612","project":1,"scope":"project","category":"tools","key":"test runner","value":"Use Vitest for unit tests.","confidence":0.62,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442840000,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}');
INSERT INTO row_changes VALUES(23,1,'memories','8d3a433c98','{"id":"8d3a433c98","project":1,"scope":"project","category":"conventions","key":"Kamal","value":"We deploy with Kamal.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}','{"id":"8d3a433c98","project":1,"scope":"project","category":"conventions","key":"Kamal","value":"We deploy with Kamal.","confidence":0.201,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442960000,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}');
INSERT INTO row_changes VALUES(24,1,'memories','38c34334a1','{"id":"38c34334a1","project":1,"scope":"project","category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}','{"id":"38c34334a1","project":1,"scope":"project","category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","confidence":0.397,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772443080000,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}');
INSERT INTO row_changes VALUES(25,2,'decisions',1,NULL,'{"id":1,"memory":"449bbf8612","deed":"accept","time":1798615504772,"detail":"","beside":"[]"}');
INSERT INTO row_changes VALUES(26,2,'memories','197c89a07c','{"id":"197c89a07c","project":1,"scope":"project","category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","confidence":0.2,"importance":2,"status":"pending","reason":"says nearly the same as e7ae8737e6","other":"e7ae8737e6","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442300000,"decided":1798615503876,"reason_code":"resembles","instruction":"null","added":1798615503876}','{"id":"197c89a07c","project":1,"scope":"project","category":"commands","key":"test command","value":"Run the tests with `pnpm test`.","confidence":0.2,"importance":2,"status":"blocked","reason":"a command for that is named in 449bbf8612","other":"449bbf8612","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442300000,"decided":1798615504856,"reason_code":"purpose_served","instruction":"null","added":1798615503876}');
INSERT INTO row_changes VALUES(27,2,'memories','449bbf8612','{"id":"449bbf8612","project":1,"scope":"project","category":"tools","key":"test runner","value":"Use Vitest for unit tests.","confidence":0.62,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442840000,"decided":1798615503898,"reason_code":"unsure","instruction":"null","added":1798615503898}','{"id":"449bbf8612","project":1,"scope":"project","category":"tools","key":"test runner","value":"Use Vitest for unit tests.","confidence":1.0,"importance":7,"status":"active","reason":"you accepted it","other":"","reviewed":1,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615504772,"decided":1798615504856,"reason_code":"accepted","instruction":"null","added":1798615503898}');
INSERT INTO row_changes VALUES(28,3,'decisions',2,NULL,'{"id":2,"memory":"38c34334a1","deed":"reject","time":1798615505328,"detail":"","beside":"[]"}');
INSERT INTO row_changes VALUES(29,3,'memories','38c34334a1','{"id":"38c34334a1","project":1,"scope":"project","category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","confidence":0.397,"importance":2,"status":"pending","reason":"it may not be meant to last","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772443080000,"decided":1798615503899,"reason_code":"unsure","instruction":"null","added":1798615503899}','{"id":"38c34334a1","project":1,"scope":"project","category":"preferences","key":"handlers thin","value":"Prefer to keep handlers thin and put logic in services.","confidence":0.397,"importance":2,"status":"forgotten","reason":"rejected in review","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772443080000,"decided":1798615505415,"reason_code":"rejected","instruction":"null","added":1798615503899}');
INSERT INTO row_changes VALUES(30,4,'memories','5749ffa90a',NULL,'{"id":"5749ffa90a","project":1,"scope":"project","category":"pitfalls","key":"generated files","value":"Never edit generated files.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615505613,"reason_code":"unsure","instruction":"null","added":1798615505613}');
INSERT INTO row_changes VALUES(31,4,'evidence',9,NULL,'{"id":9,"memory":"5749ffa90a","source":"cli","origin":"person","file":"","line":0,"quote":"Never edit generated files.","time":1798615505519,"turn":0,"grade":"given","confidence":1.0,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(32,4,'memories','5749ffa90a','{"id":"5749ffa90a","project":1,"scope":"project","category":"pitfalls","key":"generated files","value":"Never edit generated files.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615505613,"reason_code":"unsure","instruction":"null","added":1798615505613}','{"id":"5749ffa90a","project":1,"scope":"project","category":"pitfalls","key":"generated files","value":"Never edit generated files.","confidence":1.0,"importance":7,"status":"blocked","reason":"already in /home/dev/shop/CLAUDE.md:3","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615505519,"decided":1798615505702,"reason_code":"repeats_line","instruction":"{\"file\":\"/home/dev/shop/CLAUDE.md\",\"line\":3,\"text\":\"Never edit generated files.\"}","added":1798615505613}');
INSERT INTO row_changes VALUES(33,5,'guards','c72bbc9006',NULL,'{"id":"c72bbc9006","project":1,"kind":"deny_command","command":"npm","paths":"","text":"","rule":"pnpm, never npm","memory":"","added":1798615505786,"file":""}');
INSERT INTO row_changes VALUES(34,6,'decisions',3,NULL,'{"id":3,"memory":"5415572ee1","deed":"forget","time":1798615505927,"detail":"","beside":"[]"}');
INSERT INTO row_changes VALUES(35,6,'memories','5415572ee1','{"id":"5415572ee1","project":1,"scope":"project","category":"conventions","key":"pushing","value":"Never commit directly to main.","confidence":0.9,"importance":6,"status":"active","reason":"you gave it as a standing order","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442480000,"decided":1798615504008,"reason_code":"ordered","instruction":"null","added":1798615503897}','{"id":"5415572ee1","project":1,"scope":"project","category":"conventions","key":"pushing","value":"Never commit directly to main.","confidence":0.9,"importance":6,"status":"forgotten","reason":"forgotten by hand","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442480000,"decided":1798615506027,"reason_code":"forgotten","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(36,7,'memories','98ea137bdb',NULL,'{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with spaces.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615506209,"reason_code":"unsure","instruction":"null","added":1798615506209}');
INSERT INTO row_changes VALUES(37,7,'evidence',10,NULL,'{"id":10,"memory":"98ea137bdb","source":"cli","origin":"person","file":"","line":0,"quote":"Indent with spaces.","time":1798615506123,"turn":0,"grade":"given","confidence":1.0,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(38,7,'memories','c72139ef28','{"id":"c72139ef28","project":1,"scope":"project","category":"style","key":"indentation","value":"Always indent with tabs.","confidence":0.9,"importance":6,"status":"active","reason":"you gave it as a standing order","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442600000,"decided":1798615504008,"reason_code":"ordered","instruction":"null","added":1798615503897}','{"id":"c72139ef28","project":1,"scope":"project","category":"style","key":"indentation","value":"Always indent with tabs.","confidence":0.9,"importance":6,"status":"superseded","reason":"contradicted by the newer 98ea137bdb","other":"98ea137bdb","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1772442600000,"decided":1798615506296,"reason_code":"replaced","instruction":"null","added":1798615503897}');
INSERT INTO row_changes VALUES(39,7,'memories','98ea137bdb','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with spaces.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615506209,"reason_code":"unsure","instruction":"null","added":1798615506209}','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with spaces.","confidence":1.0,"importance":6,"status":"active","reason":"you gave it by hand","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615506123,"decided":1798615506296,"reason_code":"remembered","instruction":"null","added":1798615506209}');
INSERT INTO row_changes VALUES(40,8,'memories','2cb05701a8',NULL,'{"id":"2cb05701a8","project":1,"scope":"project","category":"conventions","key":"customer email addresses","value":"Never log customer email addresses.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615506507,"reason_code":"unsure","instruction":"null","added":1798615506507}');
INSERT INTO row_changes VALUES(41,8,'evidence',11,NULL,'{"id":11,"memory":"2cb05701a8","source":"cli","origin":"agent","file":"","line":0,"quote":"Never log customer email addresses.","time":1798615506411,"turn":0,"grade":"noted","confidence":0.8,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(42,8,'memories','2cb05701a8','{"id":"2cb05701a8","project":1,"scope":"project","category":"conventions","key":"customer email addresses","value":"Never log customer email addresses.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615506507,"reason_code":"unsure","instruction":"null","added":1798615506507}','{"id":"2cb05701a8","project":1,"scope":"project","category":"conventions","key":"customer email addresses","value":"Never log customer email addresses.","confidence":0.8,"importance":2,"status":"pending","reason":"an agent wrote it, and no person has said it","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615506411,"decided":1798615506507,"reason_code":"by_agent","instruction":"null","added":1798615506507}');
INSERT INTO row_changes VALUES(43,9,'memories','98ea137bdb','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with spaces.","confidence":1.0,"importance":6,"status":"active","reason":"you gave it by hand","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615506123,"decided":1798615506296,"reason_code":"remembered","instruction":"null","added":1798615506209}','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with two spaces.","confidence":1.0,"importance":6,"status":"active","reason":"you gave it by hand","other":"","reviewed":0,"pinned":0,"heading":"### Style","verbatim":"- **indentation**: Indent with two spaces.","paths":"[]","stated":1798615506123,"decided":1798615506296,"reason_code":"remembered","instruction":"null","added":1798615506209}');
INSERT INTO row_changes VALUES(44,9,'evidence',12,NULL,'{"id":12,"memory":"98ea137bdb","source":"block","origin":"person","file":"/home/dev/shop/CLAUDE.md","line":9,"quote":"- **indentation**: Indent with two spaces.","time":1798615506694,"turn":0,"grade":"given","confidence":1.0,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(45,9,'decisions',4,NULL,'{"id":4,"memory":"98ea137bdb","deed":"write","time":1798615506784,"detail":"CLAUDE.md","beside":"[]"}');
INSERT INTO row_changes VALUES(46,9,'memories','98ea137bdb','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with two spaces.","confidence":1.0,"importance":6,"status":"active","reason":"you gave it by hand","other":"","reviewed":0,"pinned":0,"heading":"### Style","verbatim":"- **indentation**: Indent with two spaces.","paths":"[]","stated":1798615506123,"decided":1798615506296,"reason_code":"remembered","instruction":"null","added":1798615506209}','{"id":"98ea137bdb","project":1,"scope":"project","category":"style","key":"indentation","value":"Indent with two spaces.","confidence":1.0,"importance":9,"status":"active","reason":"written by hand in CLAUDE.md","other":"","reviewed":1,"pinned":1,"heading":"### Style","verbatim":"- **indentation**: Indent with two spaces.","paths":"[]","stated":1798615506784,"decided":1798615506296,"reason_code":"written","instruction":"null","added":1798615506209}');
INSERT INTO row_changes VALUES(47,10,'memories','7cbf57192d',NULL,'{"id":"7cbf57192d","project":1,"scope":"project","category":"conventions","key":"invoices","value":"Invoices are rendered by the billing worker.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615507064,"reason_code":"unsure","instruction":"null","added":1798615507064}');
INSERT INTO row_changes VALUES(48,10,'evidence',13,NULL,'{"id":13,"memory":"7cbf57192d","source":"cli","origin":"person","file":"","line":0,"quote":"Invoices are rendered by the billing worker.","time":1798615506974,"turn":0,"grade":"given","confidence":1.0,"doubt":"","supersedes":"[]","contradicts":""}');
INSERT INTO row_changes VALUES(49,10,'memories','7cbf57192d','{"id":"7cbf57192d","project":1,"scope":"project","category":"conventions","key":"invoices","value":"Invoices are rendered by the billing worker.","confidence":0.0,"importance":1,"status":"pending","reason":"","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":0,"decided":1798615507064,"reason_code":"unsure","instruction":"null","added":1798615507064}','{"id":"7cbf57192d","project":1,"scope":"project","category":"conventions","key":"invoices","value":"Invoices are rendered by the billing worker.","confidence":1.0,"importance":6,"status":"active","reason":"you gave it by hand","other":"","reviewed":0,"pinned":0,"heading":"","verbatim":"","paths":"[]","stated":1798615506974,"decided":1798615507154,"reason_code":"remembered","instruction":"null","added":1798615507064}');
CREATE TABLE file_changes (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  file TEXT NOT NULL,
  before TEXT,
  after TEXT
);
INSERT INTO file_changes VALUES(1,1,'/home/dev/shop/CLAUDE.md',replace('# Shop\n\n- Never edit generated files.\n','\n',char(10)),replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Conventions\n- **pushing**: Never commit directly to main.\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n<!-- claude-memory:end -->\n','\n',char(10)));
INSERT INTO file_changes VALUES(2,2,'/home/dev/shop/CLAUDE.md',replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Conventions\n- **pushing**: Never commit directly to main.\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n<!-- claude-memory:end -->\n','\n',char(10)),replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Conventions\n- **pushing**: Never commit directly to main.\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)));
INSERT INTO file_changes VALUES(3,6,'/home/dev/shop/CLAUDE.md',replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Conventions\n- **pushing**: Never commit directly to main.\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)),replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)));
INSERT INTO file_changes VALUES(4,7,'/home/dev/shop/CLAUDE.md',replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Style\n- **indentation**: Always indent with tabs.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)),replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Style\n- **indentation**: Indent with spaces.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)));
INSERT INTO file_changes VALUES(5,10,'/home/dev/shop/CLAUDE.md',replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Style\n- **indentation**: Indent with two spaces.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)),replace('# Shop\n\n- Never edit generated files.\n\n<!-- claude-memory:start -->\n## Project Context (auto-managed)\n\n### Conventions\n- **invoices**: Invoices are rendered by the billing worker.\n\n### Style\n- **indentation**: Indent with two spaces.\n\n### Tools\n- **package manager**: Use pnpm, never npm.\n- **test runner**: Use Vitest for unit tests.\n<!-- claude-memory:end -->\n','\n',char(10)));
CREATE TABLE state (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO state VALUES('backups','{"full":"evidence 8,turns 18,runs 1,24,1,8,0,1,0","ledger":"evidence 13,turns 18,runs 10,decisions 4,49,5,12,1,1,0"}');
INSERT INTO state VALUES('last_gc','1798615507263');
INSERT INTO state VALUES('line_dates:1','{"seen":{"d08e75a113b9210f":1798615503590},"fixed":null}');
INSERT INTO state VALUES('privacy.applied','["6ee9beb6000a0bf2"]');
INSERT INTO state VALUES('proposed','"36d3076e7bdd1f84"');
INSERT INTO state VALUES('redaction','"e9d05fde5064da4c"');
INSERT INTO state VALUES('search_terms','2');
INSERT INTO state VALUES('settled:1','"d1048430f9f1132f"');
CREATE TABLE source_ties (
  source TEXT NOT NULL,
  tie TEXT NOT NULL,
  PRIMARY KEY (source, tie)
) WITHOUT ROWID;
INSERT INTO source_ties VALUES('claude:first','claude:09b7540b9e7d3c3d');
INSERT INTO source_ties VALUES('claude:fourth','claude:201fba4c6695b73a');
INSERT INTO source_ties VALUES('claude:third','claude:b6485b3776c7edc4');
INSERT INTO source_ties VALUES('claude:second','claude:be2923810ab967b6');
INSERT INTO source_ties VALUES('claude:first','claude:first');
INSERT INTO source_ties VALUES('claude:fourth','claude:fourth');
INSERT INTO source_ties VALUES('claude:second','claude:second');
INSERT INTO source_ties VALUES('claude:third','claude:third');
CREATE TABLE files_with_purged_text (file TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE aliases (
  id TEXT PRIMARY KEY,
  concept TEXT NOT NULL
);
CREATE TABLE model_calls (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  model TEXT NOT NULL,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cost_usd REAL NOT NULL -- 0 unless the back end reports it
);
CREATE TABLE model_progress (
  source TEXT PRIMARY KEY,
  read_to INTEGER NOT NULL, -- a turn's id
  problem TEXT NOT NULL,    -- why the last try got no further
  failures INTEGER NOT NULL -- unusable replies since the last good one
) WITHOUT ROWID;
CREATE TABLE search_sources (
  number INTEGER PRIMARY KEY,
  source TEXT NOT NULL UNIQUE,
  turns INTEGER NOT NULL,
  words INTEGER NOT NULL,
  last_turn INTEGER NOT NULL
);
INSERT INTO search_sources VALUES(1,'claude:first',6,73,6);
INSERT INTO search_sources VALUES(2,'claude:second',4,9,10);
INSERT INTO search_sources VALUES(3,'claude:third',4,10,14);
INSERT INTO search_sources VALUES(4,'claude:fourth',4,11,18);
CREATE TABLE unindexed_entries (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE habits (
  project INTEGER NOT NULL,
  term TEXT NOT NULL,
  share REAL NOT NULL,
  PRIMARY KEY (project, term)
) WITHOUT ROWID;
INSERT INTO habits VALUES(1,'alway',0.035714285714285712303);
INSERT INTO habits VALUES(1,'never',0.035714285714285712303);
INSERT INTO habits VALUES(1,'use',0.071428571428571424606);
CREATE TABLE usage (
  id TEXT NOT NULL,
  day INTEGER NOT NULL,
  hits INTEGER NOT NULL,
  pulls INTEGER NOT NULL,
  last INTEGER NOT NULL,
  PRIMARY KEY (id, day)
) WITHOUT ROWID;
CREATE TABLE checkpoints (
  project INTEGER NOT NULL,
  name TEXT NOT NULL, -- the source's id, unless a person named it
  source TEXT NOT NULL,
  branch TEXT NOT NULL,
  time INTEGER NOT NULL,
  body TEXT NOT NULL, -- JSON
  PRIMARY KEY (project, name)
);
CREATE TABLE working_notes (
  project INTEGER NOT NULL,
  namespace TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  expires INTEGER NOT NULL,
  PRIMARY KEY (project, namespace, key)
);
CREATE TABLE note_folders (
  path TEXT PRIMARY KEY,
  project INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE page_views (
  page TEXT NOT NULL,
  day INTEGER NOT NULL, -- its midnight; 0 for a total without a date
  views INTEGER NOT NULL,
  scroll REAL,          -- the mean, from 0 to 1
  dwell REAL,           -- the mean, in seconds
  PRIMARY KEY (page, day)
) WITHOUT ROWID;
CREATE TABLE draft_chunks (
  project INTEGER NOT NULL,
  slug TEXT NOT NULL,
  number INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE TABLE mined_ideas (
  idea TEXT PRIMARY KEY,
  score REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE idea_evidence (
  idea TEXT NOT NULL,
  source TEXT NOT NULL,
  origin TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  quote TEXT NOT NULL,
  time INTEGER NOT NULL,
  turn INTEGER NOT NULL
);
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  memory TEXT NOT NULL,
  deed TEXT NOT NULL,
  time INTEGER NOT NULL,
  detail TEXT NOT NULL,
  beside TEXT NOT NULL -- JSON
);
INSERT INTO decisions VALUES(1,'449bbf8612','accept',1798615504772,'','[]');
INSERT INTO decisions VALUES(2,'38c34334a1','reject',1798615505328,'','[]');
INSERT INTO decisions VALUES(3,'5415572ee1','forget',1798615505927,'','[]');
INSERT INTO decisions VALUES(4,'98ea137bdb','write',1798615506784,'CLAUDE.md','[]');
CREATE TABLE absences (
  memory TEXT NOT NULL,
  reason_code TEXT NOT NULL,
  name TEXT NOT NULL,
  time INTEGER NOT NULL,
  PRIMARY KEY (memory, reason_code)
) WITHOUT ROWID;
CREATE TABLE former_checkouts (
  root TEXT NOT NULL,
  project INTEGER NOT NULL,
  birth TEXT NOT NULL,
  until INTEGER NOT NULL
);
CREATE TABLE guards (
  id TEXT PRIMARY KEY NOT NULL ON CONFLICT REPLACE DEFAULT (lower(hex(randomblob(5)))),
  project INTEGER NOT NULL, -- 0 for every project
  kind TEXT NOT NULL ON CONFLICT REPLACE DEFAULT 'deny_command',
  command TEXT NOT NULL,
  paths TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '', -- a glob a line
  text TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '',
  rule TEXT NOT NULL,
  memory TEXT NOT NULL, -- if set, there is no rule of its own, and the check holds while that memory is active
  added INTEGER NOT NULL ON CONFLICT REPLACE DEFAULT 0,
  file TEXT NOT NULL ON CONFLICT REPLACE DEFAULT '' -- if set, the check holds while the rule is a line of it
);
INSERT INTO guards VALUES('c72bbc9006',1,'deny_command','npm','','','pnpm, never npm','',1798615505786,'');
CREATE TABLE routines (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  name TEXT NOT NULL,
  text TEXT NOT NULL
);
CREATE TABLE routine_evidence (
  routine TEXT NOT NULL,
  turn INTEGER NOT NULL,
  quote TEXT NOT NULL,
  PRIMARY KEY (routine, turn)
) WITHOUT ROWID;
CREATE TABLE closed_routines (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  fingerprints TEXT NOT NULL -- JSON
);
CREATE TABLE unweighed_projects (project INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS 'turn_text_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO turn_text_data VALUES(1,X'1267');
INSERT INTO turn_text_data VALUES(10,X'000000020101010001010101');
INSERT INTO turn_text_data VALUES(137438953473,X'000002480630616c776179c08080080202c080817e02020106636f6d6d697481808080070203010964617368626f617264c08082070203020565706c6f7982808080050202020569726563748180808007020401046661696cc080853218050707070707070707070707010768616e646c6572828080820902040106696d706f7274c08085321803070707070707070707070702056e64656e748180808206020301056b616d616c8280808005020302036565708280808209020301056c6f6769638280808209020701046d61696e8180808007020501056e65766572c08080080205bfffff7f02020202706dc080800802060104706e706dc08080080204843d02020202757482808082090206010671756f6b6b61c08082070202010672617468657282808082090202020665717565737481c080800702040303747269c08085321804070707070707070707070702026f77c08085321806070707070707070707070701067365727669638280808209020802036c6f77c080820702040103746162818080820602040203657374c08084450203fffffd420205020368696e8280808209020502046f646179c08082070205010a756e6465727374616e64c0808123020282000202bffffe00020282000202bffffe00020282000202bffffe000202820002020302697481c0808207020402027365c08080080203ffffff7f020282000202010576616c696481c080800702050205697465737481c080820702030106776f6d626174c08085321802070707070707070707070701037a6f6481c0808007020304130f110e0e1710190e0e0c0e0d130a100b0e0f0f16150f0b0c110c0c340b140e0e19');
CREATE TABLE IF NOT EXISTS 'turn_text_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO turn_text_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'turn_text_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO turn_text_config VALUES('automerge',8);
INSERT INTO turn_text_config VALUES('hashsize',16000000);
INSERT INTO turn_text_config VALUES('version',4);
CREATE TABLE IF NOT EXISTS 'entry_text_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO entry_text_data VALUES(1,X'043d');
INSERT INTO entry_text_data VALUES(10,X'000000000101010001010101');
INSERT INTO entry_text_data VALUES(137438953473,X'000001670630616c7761790104020e01020b0106636f6d6d697402040307010964617368626f617264010214020565706c6f790406020403020569726563740204040701046661696c01020a010768616e646c65720402090106696d706f727401020802056e64656e740204060801056b616d616c04040305020365657004020801056c6f67696304020c01046d61696e0204050701056e657665720104050e010402070202706d01060608080104706e706d0106040b050202757404020b010671756f6b6b61010213010672617468657204020702066571756573740304040a030374726901020902026f7701020b010673657276696304020d02036c6f77010215010374616202020d02036573740304090a020368696e04020a02046f6461790102160104756e69740304080a020273650104030e0206020a06010576616c69640304050a020569746573740304060b0106776f6d62617401020701037a6f640306030606040e0c0e0c0b090c0b0b0b080a0a0f090b070b0b0c08070b08080908090a0d0b0b0b');
CREATE TABLE IF NOT EXISTS 'entry_text_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO entry_text_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'entry_text_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO entry_text_content VALUES(1,'alway use pnpm never npm wombat import retri fail row npm pnpm alway use pnpm never npm quokka dashboard slow today ');
INSERT INTO entry_text_content VALUES(2,'never commit direct main indent never commit direct main alway indent tab ');
INSERT INTO entry_text_content VALUES(3,'use zod request valid vitest zod unit test use zod request valid use vitest unit test ');
INSERT INTO entry_text_content VALUES(4,'deploy kamal deploy deploy kamal rather keep handler thin put logic servic ');
CREATE TABLE IF NOT EXISTS 'entry_text_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO entry_text_config VALUES('version',4);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','turn_text','turn_text',0,'CREATE VIRTUAL TABLE turn_text USING fts5 (terms, content = '''', columnsize = 0, tokenize = "ascii tokenchars ''+#''")');
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','entry_text','entry_text',0,'CREATE VIRTUAL TABLE entry_text USING fts5 (terms, columnsize = 0, tokenize = "ascii tokenchars ''+#''")');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('evidence',13);
INSERT INTO sqlite_sequence VALUES('turns',18);
INSERT INTO sqlite_sequence VALUES('runs',10);
INSERT INTO sqlite_sequence VALUES('decisions',4);
CREATE INDEX sources_by_project ON sources (project);
CREATE INDEX sources_by_parent ON sources (parent) WHERE parent != '';
CREATE INDEX turns_by_source ON turns (source);
CREATE INDEX mentions_by_concept ON mentions (concept);
CREATE INDEX memories_by_project ON memories (project, status);
CREATE INDEX evidence_by_memory ON evidence (memory);
CREATE INDEX evidence_by_source ON evidence (source);
CREATE INDEX row_changes_by_run ON row_changes (run);
CREATE INDEX row_changes_by_row ON row_changes (row_id);
CREATE INDEX file_changes_by_run ON file_changes (run);
CREATE INDEX source_ties_by_tie ON source_ties (tie);
CREATE INDEX model_calls_by_time ON model_calls (time);
CREATE INDEX search_sources_by_last_turn ON search_sources (last_turn);
CREATE INDEX memory_lines ON memories (project, status, scope, stated, paths, key, value) WHERE status = 'active';
CREATE INDEX global_memories ON memories (status) WHERE scope = 'global';
CREATE INDEX idea_evidence_by_idea ON idea_evidence (idea);
CREATE INDEX idea_evidence_by_turn ON idea_evidence (turn);
CREATE INDEX memories_by_wording ON memories (project, value COLLATE NOCASE);
CREATE INDEX memories_by_keeper ON memories (other) WHERE reason_code = 'repeats';
CREATE INDEX decisions_by_memory ON decisions (memory);
CREATE UNIQUE INDEX guards_by_deed ON guards (project, kind, command, paths, text, iif(kind = 'remind', memory || rule, ''));
CREATE INDEX routine_evidence_by_turn ON routine_evidence (turn);
CREATE INDEX turns_typed_by_source ON turns (source) WHERE kind IN ('prompt', 'refusal', 'answer');
CREATE INDEX searched_sources ON sources (project, id, kind, parent, started, ended, hidden) WHERE NOT hidden;
CREATE INDEX written_files ON turns (id, text, source, outcome, kind) WHERE kind = 'write';
CREATE TRIGGER entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO mentions
    SELECT value, new.id, '' FROM json_each(new.body, '$.concepts_covered')
    UNION
    SELECT c.value, new.id, s.value ->> 'id' FROM json_each(new.body, '$.sections') s, json_each(s.value, '$.concepts') c;
END;
CREATE TRIGGER entry_removed AFTER DELETE ON entries BEGIN
  DELETE FROM mentions WHERE source = old.id;
END;
CREATE TRIGGER purged_text_is_not_logged BEFORE INSERT ON file_changes WHEN new.file IN files_with_purged_text BEGIN
  DELETE FROM files_with_purged_text WHERE file = new.file;
  SELECT RAISE(IGNORE);
END;
CREATE TRIGGER search_entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO unindexed_entries SELECT new.id WHERE new.id NOT IN unindexed_entries;
END;
CREATE TRIGGER search_entry_removed AFTER DELETE ON entries BEGIN
  INSERT INTO unindexed_entries SELECT old.id WHERE old.id NOT IN unindexed_entries;
END;
CREATE TRIGGER search_turn_purged AFTER DELETE ON turns BEGIN
  DELETE FROM search_sources;
END;
CREATE TRIGGER search_emptied AFTER DELETE ON search_sources WHEN NOT EXISTS (SELECT 1 FROM search_sources) BEGIN
  INSERT INTO turn_text (turn_text) VALUES ('delete-all');
  DELETE FROM habits;
  DELETE FROM entry_text;
  INSERT INTO entry_text (entry_text) VALUES ('rebuild');
  INSERT INTO unindexed_entries SELECT id FROM entries WHERE id NOT IN unindexed_entries;
END;
CREATE TRIGGER checkpoint_hidden AFTER INSERT ON sources WHEN new.hidden BEGIN
  DELETE FROM checkpoints WHERE source = new.id;
END;
CREATE TRIGGER idea_evidence_purged AFTER DELETE ON turns
WHEN EXISTS (SELECT 1 FROM idea_evidence WHERE turn = old.id) BEGIN
  DELETE FROM ideas WHERE id IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM mined_ideas WHERE idea IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM row_changes WHERE row_id IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
  DELETE FROM idea_evidence WHERE idea IN (SELECT idea FROM idea_evidence WHERE turn = old.id);
END;
CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
  DELETE FROM decisions WHERE memory = old.id;
  DELETE FROM absences WHERE memory = old.id;
END;
CREATE TRIGGER model_forgets_source AFTER DELETE ON turns BEGIN
  DELETE FROM model_progress WHERE source = old.source;
END;
CREATE TRIGGER routine_evidence_purged AFTER DELETE ON turns
WHEN EXISTS (SELECT 1 FROM routine_evidence WHERE turn = old.id) BEGIN
  DELETE FROM routines WHERE id IN (SELECT routine FROM routine_evidence WHERE turn = old.id);
END;
CREATE TRIGGER routine_removed AFTER DELETE ON routines BEGIN
  DELETE FROM model_progress
    WHERE source IN (SELECT source FROM routine_evidence JOIN turns ON turns.id = turn WHERE routine = old.id);
  DELETE FROM routine_evidence WHERE routine = old.id;
END;
CREATE TRIGGER subjects_entry_added AFTER INSERT ON entries BEGIN
  INSERT INTO unweighed_projects
    SELECT project FROM sources WHERE id = new.id AND kind != 'note' AND project NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_entry_removed AFTER DELETE ON entries BEGIN
  INSERT INTO unweighed_projects
    SELECT project FROM sources WHERE id = old.id AND kind != 'note' AND project NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_alias_added AFTER INSERT ON aliases WHEN new.id != new.concept BEGIN
  INSERT INTO unweighed_projects SELECT id FROM projects WHERE id NOT IN unweighed_projects;
END;
CREATE TRIGGER subjects_alias_removed AFTER DELETE ON aliases WHEN old.id != old.concept BEGIN
  INSERT INTO unweighed_projects SELECT id FROM projects WHERE id NOT IN unweighed_projects;
END;
PRAGMA writable_schema=OFF;
COMMIT;
PRAGMA user_version = 2;
