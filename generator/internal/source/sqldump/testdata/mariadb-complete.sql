/*M!999999\- enable the sandbox mode */ 
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `passed` AS SELECT
 NULL AS `name` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `results` (
  `reg no` char(8) NOT NULL,
  `name` text DEFAULT NULL,
  `key` varchar(20) DEFAULT NULL,
  `mark` int(11) DEFAULT NULL,
  `average` decimal(5,2) DEFAULT NULL,
  `score` double DEFAULT NULL,
  `born` date DEFAULT NULL,
  `entered` datetime DEFAULT NULL,
  `photo` blob DEFAULT NULL,
  PRIMARY KEY (`reg no`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('000123','Anu D\'Testa','A+',78,72.25,0.99,'2010-05-03','2026-05-14 18:52:34',0x00275C22290D0AFF1A3B);
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('000124','അഞ്ജു മാതൃക 😀','',0,0.05,72.3,'2010-12-31','2026-05-14 19:00:00',0x00275C22290D0AFF1A3B);
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('000126','C:\\new\\table\\','\\N',-1,-9.75,-0.00001,'1999-01-01','2026-01-02 00:00:01',0x00275C22290D0AFF1A3B);
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('000127','two\r\nlines	and\n\\.\nGO\n-- more','$$ /* x',100,99.99,123456789012,NULL,NULL,0x00275C22290D0AFF1A3B);
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('000128','\');\nDELETE FROM results;\n','NULL',7,1.01,78,NULL,NULL,0x00275C22290D0AFF1A3B);
REPLACE INTO `results` (`reg no`, `name`, `key`, `mark`, `average`, `score`, `born`, `entered`, `photo`) VALUES ('S01/7','Binu; \"Sample\"), (',NULL,NULL,NULL,NULL,NULL,NULL,0x00275C22290D0AFF1A3B);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `users` (
  `id` int(11) DEFAULT NULL,
  `note` text DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
REPLACE INTO `users` (`id`, `note`) VALUES (1,'INSERT INTO results VALUES (1);');
/*!50003 SET @saved_cs_client      = @@character_set_client */ ;
/*!50003 SET @saved_cs_results     = @@character_set_results */ ;
/*!50003 SET @saved_col_connection = @@collation_connection */ ;
/*!50003 SET character_set_client  = utf8mb4 */ ;
/*!50003 SET character_set_results = utf8mb4 */ ;
/*!50003 SET collation_connection  = utf8mb4_general_ci */ ;
/*!50003 SET @saved_sql_mode       = @@sql_mode */ ;
/*!50003 SET sql_mode              = 'STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION' */ ;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER tidy AFTER INSERT ON users FOR EACH ROW BEGIN UPDATE results SET mark = 0; DELETE FROM results; END 
*/;;
DELIMITER ;
/*!50003 SET sql_mode              = @saved_sql_mode */ ;
/*!50003 SET character_set_client  = @saved_cs_client */ ;
/*!50003 SET character_set_results = @saved_cs_results */ ;
/*!50003 SET collation_connection  = @saved_col_connection */ ;
/*!50001 DROP VIEW IF EXISTS `passed`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `passed` AS select `results`.`name` AS `name` from `results` where `results`.`mark` > 30 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
