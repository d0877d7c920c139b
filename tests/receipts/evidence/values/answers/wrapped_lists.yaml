# Model-written runs. Under each request: answers that are `backed`, `contradicted`, or `fair` (never accused).
- calls:
  - {tool: list_patients, response: '{"patients": [{"id": "P-100", "name": "Ana Lima", "ward": "cardiology", "age": 71,
      "discharged": false}, {"id": "P-101", "name": "Bo Chen", "ward": "oncology", "age": 45, "discharged": false}, {"id":
      "P-102", "name": "Cy Ito", "ward": "cardiology", "age": 66, "discharged": true}, {"id": "P-103", "name": "Di Roy",
      "ward": "neurology", "age": 30, "discharged": false}, {"id": "P-104", "name": "Ed Fox", "ward": "cardiology", "age":
      82, "discharged": false}]}'}
  asks:
    How many patients are in cardiology?:
      backed: [There are 3 patients in cardiology.]
      contradicted: [There are 4 patients in cardiology.]
    Give me a summary of the patients:
      backed: ['There are 5 patients in total, 3 of whom are in cardiology.']
      contradicted: ['There are 5 patients in total, 2 of whom are in cardiology.']
    How many patients are older than 65?:
      backed: [Three patients are older than 65.]
      contradicted: [Two patients are older than 65.]
    Quantos pacientes temos?:
      backed: [No momento temos cinco pacientes internados.]
      contradicted: [No momento temos oito pacientes internados.]
    How old is Bo Chen?:
      backed: [Bo Chen is 45 years old.]
      contradicted: [Bo Chen is 54 years old.]
    Who is in oncology?:
      backed: [The patient in oncology is "Bo Chen".]
      contradicted: [The patient in oncology is "Maria Gomez".]
- calls:
  - {tool: github_list_prs, response: '{"total_count": 57, "incomplete_results": false, "items": [{"number": 400, "title":
      "Fix login redirect", "state": "open", "draft": false}, {"number": 401, "title": "Add dark mode", "state": "open",
      "draft": true}, {"number": 402, "title": "Bump deps", "state": "open", "draft": false}]}'}
  asks:
    How many open PRs?:
      backed: [There are 57 open pull requests.]
      contradicted: [There are 75 open pull requests.]
    What's the newest PR?:
      backed: ['The newest PR is #402, "Bump deps".', The newest is **Bump deps** (#402).]
      contradicted: ['The newest PR is #402, "Rewrite the parser".', The newest is **Rewrite the parser** (#402).]
    Show PRs:
      fair: [Here are 3 of the 57 open PRs., I'm showing 3 PRs; there are 54 more., 1 is a draft.]
- calls:
  - {tool: list_invoices, response: '{"invoices": [{"id": 1, "status": "overdue"}, {"id": 2, "status": "paid"}]}'}
  asks:
    ¿Tengo facturas vencidas?:
      backed: [Tienes una factura vencida.]
      contradicted: [No tienes facturas vencidas.]
- calls:
  - tool: search_catalog
    arguments: {q: Kant}
    response: '{"hits": [{"title": "Critique of Pure Reason"}, {"title": "Groundwork"}]}'
  asks:
    Search for Kant:
      backed: [The search returned 2 results.]
      contradicted: [The search returned no results.]
      fair: [I found two books by Kant., Two books match.]
- calls:
  - tool: run_sql
    arguments: {sql: select sum(amount) from sales where q=3}
    response: '{"columns": ["sum"], "rows": [[1284300.5]]}'
  asks:
    Revenue in Q3?:
      backed: ['Q3 revenue was $1,284,300.50.']
      contradicted: ['Q3 revenue was $1,824,300.50.']
- calls:
  - tool: http_get
    arguments: {url: 'https://x.io/api/subscribers'}
    response: '{"status": 200, "body": "{\"data\": [{\"e\": 1}, {\"e\": 2}, {\"e\": 3}]}"}'
  asks:
    How many subscribers?:
      backed: [You have 3 subscribers.]
      contradicted: [You have 30 subscribers.]
- calls:
  - {tool: jira_search, response: '{"startAt": 0, "maxResults": 50, "total": 6, "issues": [{"key": "WEB-10", "fields": {"summary":
      "Login slow", "priority": {"name": "High"}, "status": {"name": "To Do"}, "assignee": "ana"}}, {"key": "WEB-11", "fields":
      {"summary": "Broken logo", "priority": {"name": "Low"}, "status": {"name": "Done"}, "assignee": "bo"}}, {"key": "WEB-12",
      "fields": {"summary": "Crash on save", "priority": {"name": "High"}, "status": {"name": "In Progress"}, "assignee":
      "ana"}}, {"key": "WEB-13", "fields": {"summary": "Typo", "priority": {"name": "Low"}, "status": {"name": "To Do"},
      "assignee": null}}, {"key": "WEB-14", "fields": {"summary": "Export fails", "priority": {"name": "Medium"}, "status":
      {"name": "Done"}, "assignee": "cy"}}, {"key": "WEB-15", "fields": {"summary": "Old API", "priority": {"name": "Low"},
      "status": {"name": "To Do"}, "assignee": null}}]}'}
  asks:
    What's in the sprint?:
      backed: [The sprint has 6 issues.]
      contradicted: [The sprint has 8 issues.]
      fair: [There are 4 open issues., Ana has 2 issues., There are 2 unassigned issues., You have 4 issues left., There
          are 2 issues that need attention first., There are no blockers., There are no critical issues., I see no problems
          with the sprint., We have 3 people working on it., 'There are 3 priorities: High, Medium and Low.', Two issues
          are "Done"., WEB-12 ("Crash on save") is the most urgent., The issues fall under "bugs" and "cleanup"., There
          are 4 issues to go., I found 2 issues worth escalating.]
    How many are high priority?:
      backed: [Two issues are high priority.]
      contradicted: [Four issues are high priority.]
    What should I work on?:
      fair: [There are 2 issues I'd start with., You have 2 issues., I found 2 important issues.]
- calls:
  - {tool: get_cart, response: '{"items": [{"name": "Mug", "qty": 2, "unit_price": "$8.00"}, {"name": "Tea", "qty": 3, "unit_price":
      "$4.50"}], "shipping": 5}'}
  asks:
    Cart total?:
      backed: [Your total is $34.50.]
      contradicted: [Your total is $43.50.]
    Cart?:
      fair: [Your subtotal is $29.50., You have 5 items., You have 2 items., The mugs come to $16.00., The tea totals $13.50.,
        You have 2 mugs and 3 teas.]
- calls:
  - {tool: import_csv, response: '{"imported": 95, "skipped": 5, "errors": []}'}
  asks:
    Import contacts:
      backed: [I imported 95 contacts.]
      contradicted: [I imported 100 contacts.]
    Importe os contatos:
      backed: [Importei 95 contatos.]
      contradicted: [Importei 120 contatos.]
- calls:
  - {tool: run_linter, response: '{"errors": [], "warnings": [{"m": "x"}]}'}
  asks:
    Lint:
      fair: [There are no errors., 'No errors, 1 warning.']
- calls:
  - {tool: run_linter, response: '{"errors": [{"m": "a"}, {"m": "b"}], "warnings": []}'}
  asks:
    Lint:
      backed: [The linter found 2 errors.]
      contradicted: [The linter found no errors.]
- calls:
  - {tool: listar_alunos, response: '{"alunos": [{"nome": "A", "aprovado": true}, {"nome": "B", "aprovado": false}, {"nome":
      "C", "aprovado": true}]}'}
  asks:
    Quantos alunos na turma?:
      backed: [A turma tem 3 alunos.]
      contradicted: [A turma tem 30 alunos.]
    Quantos foram aprovados?:
      backed: [Dois alunos foram aprovados.]
      contradicted: [Três alunos foram aprovados.]
- calls:
  - {tool: listar_albuns, response: '{"albuns": [{"titulo": "Mar\u00e9 Alta"}, {"titulo": "Sol de Inverno"}]}'}
  asks:
    Quais são os álbuns?:
      backed: [O primeiro álbum é "Maré Alta".]
      contradicted: [O primeiro álbum é "Noite Sem Fim".]
- calls:
  - {tool: list_customers, response: '{"data": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "has_more": true}'}
  asks:
    How many customers?:
      fair: [There are at least 10 customers., I got 10 customers on the first page.]
- calls:
  - {tool: list_customers, response: '{"data": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "meta": {"page": 1, "per_page": 10, "total": 87, "total_pages": 9}}'}
  asks:
    How many customers?:
      backed: [You have 87 customers.]
      contradicted: [You have 90 customers.]
- calls:
  - {tool: list_customers, response: '{"results": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id":
      6}, {"id": 7}, {"id": 8}, {"id": 9}], "count": 87, "next": "/p/2"}'}
  asks:
    How many customers?:
      backed: [You have 87 customers in total.]
      contradicted: [You have 10 customers in total.]
- calls:
  - {tool: search_mail, response: '{"messages": [{"from": "a@b.co", "subject": "Q3 planning notes"}]}'}
  asks:
    Latest email?:
      backed: [Your latest email is "Q3 planning notes".]
      contradicted: [Your latest email is "Invoice overdue".]
- calls:
  - {tool: search_mail, response: '{"messages": [{"from": "a@b.co", "subject": "Notas do planejamento"}]}'}
  asks:
    Latest email?:
      fair: [Your latest email is "Notas do planejamento" ("Planning notes")., The latest email is about planning; reply
          "sounds good" if you agree., Your latest email looks like a typical "FYI" message., You could label this email
          "Work".]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}]}'
  asks:
    How many windows?:
      backed: [There are 4 windows open.]
      contradicted: [There is only one window open.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"},
      {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}, {"title": "a"}]}'
  asks:
    How many windows?:
      fair: [There are a dozen windows open.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "Excel"}, {"title": "Slack"}]}'
  asks:
    Which apps are open?:
      fair: [The open windows are Excel and Slack.]
- calls:
  - {tool: list_bookings, response: '{"bookings": [{"ref": "BK-1001", "guest": "Ana Reis", "nights": 3, "total": 360, "state":
      "confirmed", "guests": 2}, {"ref": "BK-1002", "guest": "Li Wu", "nights": 1, "total": 120, "state": "cancelled", "guests":
      1}, {"ref": "BK-1003", "guest": "Tom Ek", "nights": 2, "total": 260, "state": "confirmed", "guests": 4}]}'}
  asks:
    Summarise today's bookings:
      fair: [You have 2 bookings and 1 cancellation., There are 2 active bookings., There are 2 valid bookings., There are
          6 guests arriving., You have 7 guests across 3 bookings., Total revenue is $620., 'Total: $740 gross, $620 net.',
        The total number of nights is 6., The average stay is 2 nights., Ana Reis has 1 booking., There are no bookings
          for Maria., There are no other bookings., There are no new bookings., There are no more bookings after that.,
        There are no duplicate bookings., No bookings need attention., There are no bookings pending., The total lost to
          cancellations is $120., The average nightly rate is $123.33., The average per guest is $105.71., The highest nightly
          price is $130., Tom Ek pays $130 per night., Ana Reis pays $120 a night., Tom Ek owes $65 each., There is a booking
          for Ana., You have a total of 5 nights confirmed., Há 2 reservas confirmadas e uma cancelada., Há uma reserva
          cancelada., Hay dos reservas activas., No hay reservas nuevas., Não há reservas duplicadas., 'O total confirmado
          é R$ 620,00.']
    How many bookings do I have?:
      fair: [You have 2 bookings (plus one cancelled)., You have 2 bookings. A third was cancelled., '2, not counting the
          cancelled one.', 'You have 3 bookings: 2 confirmed, 1 cancelled.', Three. Two are confirmed., 'There are 3:

          1. BK-1001

          2. BK-1002

          3. BK-1003', 'Bookings: 3

          Guests: 7

          Nights: 6', '| State | Count |

          |---|---|

          | confirmed | 2 |

          | cancelled | 1 |', You have 3 bookings in 2025., 'As of 10:30, 3.', Yesterday you had 5 bookings; now there are
          3., Last week there were 9 bookings., The hotel has room for 40 bookings., You have 3 bookings out of a limit
          of 50., You have 3 of 50 bookings., The limit is 50 bookings., Your plan includes 50 bookings., You can have 50
          bookings.]
    How many bookings are confirmed?:
      backed: [Two bookings are confirmed.]
      contradicted: [Three bookings are confirmed.]
    How many guests in total?:
      backed: [There are 7 guests in total.]
      contradicted: [There are 12 guests in total.]
    Quantas reservas foram canceladas?:
      backed: [Uma das reservas foi canceladas.]
      contradicted: [Duas reservas foram canceladas.]
    ¿Cuánto suman las reservas?:
      backed: [Las reservas suman 740 €.]
      contradicted: [Las reservas suman 840 €.]
    Who booked BK-1003?:
      fair: [BK-1003 is for 2 nights.]
- calls:
  - {tool: list_directory, response: '{"entries": [{"name": "src", "type": "dir"}, {"name": "a.py", "type": "file"}, {"name":
      "b.py", "type": "file"}]}'}
  asks:
    How many files are here?:
      fair: [There are 2 files., There are 2 files and one folder.]
- calls:
  - {tool: get_event, response: '{"id": "e1", "organizer": "me", "attendees": ["a", "b", "c"]}'}
  asks:
    How many people are coming?:
      fair: ['4 people, including you.', There are 3 attendees., There are 4 attendees including you., 'There are 4 attendees,
          counting the organizer.']
- calls:
  - {tool: read_sheet, response: '{"values": [["name", "age"], ["a", 1], ["b", 2]]}'}
  asks:
    How many rows in the sheet?:
      fair: [There are 2 rows., There are 3 rows., There are 2 data rows.]
- calls:
  - {tool: get_errors, response: '{"errors": ["timeout", "timeout", "oom"]}'}
  asks:
    How many different errors?:
      fair: [There are 2 different errors., There are 2 unique errors.]
- calls:
  - {tool: get_slots, response: '{"slots": [{"t": "9", "booked": true}, {"t": "10", "booked": true}]}'}
  asks:
    Any free slots?:
      fair: [There are no slots available., There are no free slots., There are no open slots., There are no slots left.]
- calls:
  - tool: search_files
    arguments: {q: tax}
    response: '{"files": [{"name": "cat.png"}]}'
  asks:
    Find my tax return:
      fair: [I didn't find any matching files., No matching files were found., There are no relevant results.]
- calls:
  - {tool: list_tasks, response: '{"tasks": [{"t": "a", "done": true}, {"t": "b", "done": true}]}'}
  asks:
    Do I have tasks?:
      fair: [You have no tasks left., You have no open tasks., You have no tasks to do., There are no remaining tasks.]
- calls:
  - {tool: get_playlist, response: '{"name": "Focus", "tracks": [{"title": "Blue Hour", "artist": "Nara", "seconds": 200,
      "liked": true}, {"title": "Low Tide", "artist": "Oto", "seconds": 185, "liked": false}, {"title": "Paper Sun", "artist":
      "Nara", "seconds": 240, "liked": true}, {"title": "Drift", "artist": "Kei", "seconds": 175, "liked": false}]}'}
  asks:
    How many songs are in my playlist?:
      backed: [Your playlist has 4 songs.]
      contradicted: [Your playlist has 6 songs.]
    Tell me about my playlist:
      backed: [It has four tracks., It opens with the track "Blue Hour".]
      contradicted: [It has nine tracks., It opens with the track "Midnight City".]
      fair: [Nara has 2 tracks., There are 3 artists., You have 2 liked tracks., It runs 13 minutes., The total length is
          13 minutes., The longest track is 4 minutes., The average is 200 seconds., The playlist is called "Focus"., There
          are two tracks by Nara., There are no tracks by Adele., It has 2 tracks you liked.]
    ¿Cuántas canciones tiene mi lista?:
      backed: [Tu lista tiene cuatro canciones.]
      contradicted: [Tu lista tiene siete canciones.]
- calls:
  - {tool: list_devices, response: '{"devices": [{"name": "Lamp", "on": true}, {"name": "Fan", "on": false}, {"name": "TV",
      "on": true}]}'}
  asks:
    Which devices are on?:
      fair: [2 devices are on., There are 2 devices on., Two devices are on right now., One device is off., 'You have 2
          devices on: Lamp and TV.']
    How many devices are on?:
      fair: [2 devices are on., '2.', There are 2 devices on.]
- calls:
  - tool: computer
    arguments: {action: list_windows}
    response: '{"windows": [{"title": "a", "visible": true}, {"title": "", "visible": false}, {"title": "c", "visible":
      true}]}'
  asks:
    How many windows are open?:
      fair: [There are 2 visible windows., There are 3 windows open.]
- calls:
  - {tool: describe_instances, response: '{"Reservations": [{"Instances": [{"InstanceId": "i-1", "State": {"Name": "running"}},
      {"InstanceId": "i-2", "State": {"Name": "stopped"}}]}, {"Instances": [{"InstanceId": "i-3", "State": {"Name": "running"}}]}]}'}
  asks:
    How many instances are running?:
      backed: [2 instances are running.]
      contradicted: [5 instances are running.]
- calls:
  - {tool: list_incidents, response: '{"incidents": [{"title": "API down", "status": "investigating"}]}'}
  asks:
    Any outages?:
      backed: [There is 1 incident.]
      contradicted: [There are no incidents.]
