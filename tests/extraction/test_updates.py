"""Which pairs of statements retire one another. Each line is an earlier and a later message.

A model is right about most of a kind, not all, so each list has a share to reach.
"""

from statistics import fmean

from recite.providers.reader.port import calibration
from tests.extraction.reading import reader

CHANGES = """
I live in Oslo. | I live in Lima.
I live in Oslo. | I moved to Lima last month.
I'm based in York. | We've just relocated to Leeds for work.
i live in oslo | these days i'm living in lima
I live in Oslo, Norway. | Actually, I moved from Oslo to Bergen.
I live in a small flat in Porto. | I don't live in Porto anymore.
I live in Oslo. | I used to live in Oslo.
I live in Oslo. | Last week I moved to the Netherlands.
Lives in Bergen | Moved to Lima
The user lives in Bergen. | My home is now in Quito.
I live in Oslo. | I live in Lima now, not Oslo.
I live at 12 Elm Street. | My new address is 4 Oak Road.
My sister lives in Rome. | My sister moved to Turin.
I work at Acme. | I now work at Globex.
I work at Acme. | Big news 🎉 I now work at Globex.
I live in Oslo. | so happy ❤️🥳 i moved to Lima
I'm an engineer at Acme. | I joined Globex in March.
I work for Initech. | I started a new job at Hooli.
I work at Acme. | I left Acme.
I work at Acme. | I quit my job.
I work at Acme. | I quit Acme for Globex.
I work at Acme. | I left Acme and joined Globex.
I work at Acme as a designer. | I no longer work for Acme.
My employer is Acme. | I just started at Globex.
I work at a bakery. | I now work at a library.
I run 5 km every morning. | I've stopped running.
My name is Will. | My name is Bill now.
I work at Volvo Group. | My new job is at Globex.
I work at Slack. | I'm no longer with Slack.
I live in Oslo. | I've moved again, this time to Lima.
My favourite drink is tea. | My favourite drink is cocoa.
My work email is a@example.com. | My work email is now b@example.com.
I drink tea daily. | I stopped drinking tea on 2 March.
I have two children. | I have three kids.
I work as a nurse. | I'm a teacher now.
I'm a junior analyst. | I was promoted to team lead.
I have two cats. | I have 3 cats now.
I have a car. | I sold my car.
I have a dog. | I don't have a dog any more.
I'm 34. | I just turned 35!
I am thirty-four years old. | My age is 35.
My phone number is 555-0100. | My new number is 555-0199.
My email is a@example.com. | I changed my email address to b@example.com.
My name is Sam. | Call me Alex.
My manager is Tom. | Sara is my new manager.
The deadline is 5 May. | The deadline has moved to 12 May.
The launch is on Friday. | The launch was pushed back to Monday.
Our budget is $5,000. | The budget is now $8k.
The standup is at 9am. | The standup is at 9:30 now.
My rent is 900 euros. | My rent went up to 950 euros.
Our team has 5 engineers. | Our team now has eight engineers.
My personal best is 27:12. | My personal best is now 25:50.
My favourite colour is blue. | My favorite color is green now.
My favourite film is Alien. | Arrival is my favourite film.
I love olives. | I hate olives.
I like jazz. | I can't stand jazz these days.
I don't like running. | I really enjoy running now.
I prefer dark mode. | I prefer light mode.
I prefer dark mode. | I switched to light mode.
I prefer trains to planes. | I prefer planes over trains.
I drink tea. | I stopped drinking tea.
I drink coffee every morning. | I gave up coffee two weeks ago.
I smoke. | I quit smoking.
I play tennis on Sundays. | I no longer play tennis.
I go to the gym twice a week. | I go to the gym four times a week now.
I drink two cups of coffee a day. | I drink one cup of coffee a day.
I wake up at 6. | I wake up at 7:30 these days.
I use Vim. | I switched from Vim to Emacs.
I take the bus to work. | I cycle to work now.
I drive a Golf. | I drive a Tesla now.
I'm vegetarian. | I've gone vegan.
I'm a vegetarian. | I'm not vegetarian anymore.
I'm vegan. | I eat meat again.
I'm allergic to nuts. | I'm no longer allergic to nuts.
I'm single. | I got married last month.
I live in London. | I live in Singapore.
I live in Denver | Home is Austin now
I live in Spain | I live in Portugal now
I live in Texas | I moved to Ohio
I live in Oslo | I moved to Peru
I live in Oslo, Norway | I live in Bergen, Norway
I work at Acme | I'm at Globex now
I work at Acme | Globex hired me last week
My phone number is 555-0100 | You can reach me at 555-0199 now
my email is a@x.org | my email’s now b@x.org
I weigh 80 kg | I'm down to 76 kg
I'm on a keto diet | I'm on a paleo diet now
My dog is called Pip | I renamed my dog to Rex
My dog is called Pip | My dog is now called Rex
My cat’s name is Tom | We renamed our cat Felix
My manager is Tom | I report to Sara now
"""
ADDITIONS = """
I'm an engineer at Acme. | I run Acme's book club.
I'm an engineer at Acme. | I work at Acme.
Room 101 has a projector. | Room 102 has a piano.
Room 101 has 10 chairs. | Room 102 has 12 chairs.
I have a cat. | I have a dog.
My dog is called Pip. | My dog is called Rex.
I have two cats. | I have three kids.
I have two cats. | I sold a cat.
I speak French. | I speak German.
I play tennis. | I play the piano.
I love olives. | I love figs.
I like green tea. | I hate black tea.
I work at Acme. | I also work at Globex.
I work at Acme. | I work at the library on Saturdays.
I work at Acme. | I joined the Harbour Chess Club.
I work at Acme. | I work for a small startup.
I work at Acme. | I work at home on Fridays.
I work at Acme. | I used to work at Globex.
I work at Acme. | I'm a volunteer at Oxfam.
I work at Acme. | I work as a designer.
I work at Acme. | I joined Anna for lunch.
I work at Acme. | I'm at Heathrow.
I live in Oslo. | I visited Lima.
I live in Oslo. | I lived in Lima as a child.
I live in Oslo. | I moved to Lima in 2009.
I live in Oslo. | I'm moving to Lima next year.
I live in Oslo. | I might move to Lima.
I live in Oslo. | My brother lives in Lima.
I live in Oslo. | I live in Oslo, Norway.
I live in Oslo. | I live in a small flat.
I live in Oslo. | I don't live in Lima.
I live in Oslo. | We moved to Postgres.
I live in Oslo. | I moved to the platform team.
My friend lives in Rome. | My friend lives in Turin.
My manager is Tom. | My manager is very strict.
My favourite colour is blue. | My favourite film is Alien.
My work email is a@example.com. | My personal email is b@example.com.
The meeting is on Friday. | The meeting is at 3pm.
The meeting is at 3pm. | The meeting is in room 4.
The design budget is $500. | The travel budget is $900.
I drink coffee. | I don't drink coffee after 6pm.
I swim on Mondays. | I swim on Fridays.
I bought 2 books. | I bought 3 books.
I prefer short answers. | I prefer polite answers.
I'm vegetarian. | I don't eat meat.
I'm a nurse. | I'm a mother of two.
My home is in Oslo. | I live in Norway.
I live in Oslo. | I moved to decaf.
I work at Acme. | I work at my own speed.
I'm married. | I'm engaged in a project.
I like coffee. | I don't like this coffee.
I live in Norway. | I don't live in Lima.
I live in Bergen. | I don't live in Spain.
I live in Oslo | I live in Norway
I live in Norway | I live in Oslo
I live in Austin | I live in Texas
I live in Leeds | I live in the UK
I live in England | I live in the UK
I live in Europe | I live in France
I live in NYC | I live in New York
I live in Oslo | I moved to Spotify from Apple Music
I live in Oslo | I live in constant pain
I live in Oslo | I moved into management
I live in Oslo | My parents moved to Spain
I work at Acme | I'm at Heathrow now
I work at Acme | I'm at Starbucks right now
I work at Acme | I'm with Anna now
I work at Acme | I joined Facebook to keep up with family
I work at Acme | I work at the Berlin office
I work at Acme | I work for 8 hours a day
I work at Acme | I started at 9 today
I work at Acme | I started with the basics
I work at Acme | I have an offer from Globex
I work at Acme | I got an offer at Globex
I'm a nurse | I'm a good driver
I'm a nurse | I'm a dog owner
I'm a nurse | I'm a hard worker
I like fish and chips | I hate fish
My dog is called Pip | My other dog is called Rex
I drive a Golf | I drive a forklift at work
I run on Mondays | I didn't run today
I drink coffee | I'm not drinking coffee today
"""


def pairs(lines):
    return [line.split(" | ") for line in lines.strip().splitlines()]


def retired(lines):
    return fmean(reader().change(*pair).replaces >= calibration().replaces for pair in pairs(lines))


def test_a_change_retires_what_was_said_before():
    assert retired(CHANGES) >= 0.85


def test_facts_that_add_up_retire_nothing():
    assert retired(ADDITIONS) <= 0.15
