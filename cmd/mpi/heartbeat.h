/* Not every launcher ends a job when a rank dies, and none can when a rank's machine hangs. So each
 * rank sends a beat every second to the next in a ring, from a thread of its own, and ends the job
 * if the one before it falls silent. */
#ifndef MERCER_MPI_HEARTBEAT_H
#define MERCER_MPI_HEARTBEAT_H

#pragma GCC visibility push(hidden)

void start_heartbeat(void);

/* Returns once the rank before has stopped too, and no beat is under way. */
void stop_heartbeat(void);

#pragma GCC visibility pop

#endif
